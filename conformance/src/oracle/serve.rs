//! The adapter's end of the protocol.

use std::io::{self, BufRead, Write};
use std::str::FromStr;

use super::implementation::guarded;
use super::protocol::{self, Hello, Reply, Request, from_base64, from_line, id_of, junk, to_line};
use super::{Answer, Implementation, Input, Op, Refusal};

/// Makes an adapter of `implementation`: answers each line of `requests` until they end.
///
/// ```no_run
/// use worldcodec_conformance::oracle::{Reference, serve};
///
/// serve(&mut Reference, std::io::stdin().lock(), std::io::stdout().lock())?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve(
    implementation: &mut dyn Implementation,
    requests: impl BufRead,
    mut replies: impl Write,
) -> io::Result<()> {
    for line in requests.split(b'\n') {
        let line = line?;
        if !line.trim_ascii().is_empty() {
            let reply = guarded(|| answer(implementation, &line));
            let refuse = |why| to_line(&Reply::of_refusal(why).with_id(id_of(&line)));
            replies.write_all(&reply.unwrap_or_else(refuse))?;
            replies.flush()?;
        }
    }
    Ok(())
}

fn answer(implementation: &mut dyn Implementation, line: &[u8]) -> Answer<Vec<u8>> {
    let request: Request<'_> = from_line(line).map_err(Refusal::Broke)?;
    if request.op == "hello" {
        if request.protocol != Some(protocol::VERSION) {
            return Err(Refusal::Unsupported(format!("only protocol {}", protocol::VERSION)));
        }
        return Ok(to_line(&Hello {
            name: implementation.name(),
            formats: implementation.formats().iter().map(ToString::to_string).collect(),
            ops: implementation.ops().iter().map(ToString::to_string).collect(),
            echoes_id: true,
        }));
    }
    let op = known(&request.op)?;
    let format = known(required(request.format.as_deref(), "format")?)?;
    let expansion = request.expansion.as_deref().map(known).transpose()?;
    let data = match op {
        Op::Encode => Vec::new(),
        _ => from_base64(&required(request.data, "data")?)?,
    };
    let input = Input::new(format, expansion, &data);
    let reply = match op {
        Op::Roundtrip => Reply::of_data(implementation.roundtrip(input)?),
        Op::Decode => Reply::of_json(&implementation.decode(input)?)?,
        Op::Open => Reply::of_opened(implementation.open(input)?),
        Op::Dump => Reply::of_json(&implementation.dump(input)?)?,
        Op::Encode => {
            let json = required(request.json, "json")?;
            Reply::of_data(implementation.encode(format, expansion, json.get())?)
        }
        Op::Validate => Reply::of_problems(implementation.validate(input)?),
        Op::Edit => Reply::of_data(implementation.edit(input, &required(request.edits, "edits")?)?),
        Op::Convert => {
            let to = known(&required(request.to, "to")?)?;
            Reply::of_data(implementation.convert(
                input,
                to,
                &request.listfile.unwrap_or_default(),
            )?)
        }
    };
    Ok(to_line(&reply.with_id(request.id)))
}

fn required<T>(value: Option<T>, key: &str) -> Answer<T> {
    value.ok_or_else(|| junk("a missing key", format!("the request lacks \"{key}\"")))
}

/// A name that this version does not know may be a later one's.
fn known<T: FromStr<Err = worldcodec::Error>>(name: &str) -> Answer<T> {
    name.parse().map_err(|error: T::Err| Refusal::Unsupported(error.to_string()))
}
