//! The lines of the adapter protocol, which `docs/protocol.md` describes.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use worldcodec::Format;
use worldcodec::wdl::Expansion;

#[cfg(feature = "process")]
use super::Op;
use super::text::excerpt;
use super::{Answer, Breakdown, FaultKind, Input, Problem, Refusal};
use crate::Edit;

pub(super) const VERSION: u32 = 1;
/// Some runtimes start every stream of UTF-8 with it.
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Every request. Which keys it has depends on `op`.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Request<'a> {
    pub op: Cow<'a, str>,
    /// Sent only to an adapter that asks for it, since a strict one refuses keys that it does not know.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expansion: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listfile: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edits: Option<Cow<'a, [Edit]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub json: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<String>,
}

#[cfg(feature = "process")]
impl Request<'_> {
    pub fn hello() -> Self {
        Self { op: "hello".into(), protocol: Some(VERSION), ..Self::default() }
    }

    pub fn about(op: Op, format: Format, expansion: Option<Expansion>) -> Self {
        let expansion = expansion.map(|expansion| expansion.name().into());
        Self {
            op: op.name().into(),
            format: Some(format.name().into()),
            expansion,
            ..Self::default()
        }
    }

    pub fn on(op: Op, input: Input<'_>) -> Self {
        Self {
            data: Some(BASE64.encode(input.data)),
            ..Self::about(op, input.format, input.expansion)
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Hello {
    pub name: String,
    pub formats: Vec<String>,
    pub ops: Vec<String>,
    #[serde(default)]
    pub echoes_id: bool,
}

/// Every reply but that to `hello`. Beside `id`, it has exactly one of these keys.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Reply {
    /// Read by [`id_of`], and only from an adapter that was sent one.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    id: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    json: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opened: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<Finding>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rejected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unsupported: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Finding {
    severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Severity {
    Note,
    Warning,
    Error,
}

pub(super) fn junk(cause: &str, message: impl Into<String>) -> Refusal {
    Refusal::Broke(Breakdown::new(FaultKind::Junk, cause, message))
}

pub(super) fn from_base64(text: &str) -> Answer<Vec<u8>> {
    let decoded = BASE64.decode(text);
    decoded.map_err(|error| junk("not base64", format!("\"data\" is not base64: {error}")))
}

/// Puts JSON on one line. A string cannot hold a raw line break, so none is changed.
pub(super) fn one_line(json: &str) -> String {
    json.split(['\n', '\r']).map(str::trim_ascii_start).collect()
}

/// A dump as JSON proper. Serializers leave bytes as they are, and have their own words for what is
/// not finite, neither of which is compared.
#[cfg(feature = "process")]
pub(super) fn as_json(dump: &[u8]) -> String {
    let (text, mut is_in_string, mut is_escaped) = (String::from_utf8_lossy(dump), false, false);
    let mut json = String::with_capacity(text.len());
    let mut rest = text.trim_start_matches('\u{FEFF}');
    while let Some(letter) = rest.chars().next() {
        let may_be_a_word = !is_in_string && matches!(letter, '-' | 'N' | 'n' | 'I' | 'i');
        let words = ["-Infinity", "Infinity", "-NaN", "NaN", "-nan", "nan", "-inf", "inf"];
        let word = words.iter().filter(|_| may_be_a_word).find(|it| rest.starts_with(**it));
        let (own, after) = rest.split_at(word.map_or(letter.len_utf8(), |it| it.len()));
        json.push_str(if word.is_some() { "null" } else { own });
        is_in_string ^= letter == '"' && !is_escaped;
        (is_escaped, rest) = (letter == '\\' && !is_escaped, after);
    }
    json
}

pub(super) fn raw_json(json: &str) -> Answer<Box<RawValue>> {
    RawValue::from_string(one_line(json))
        .map_err(|error| junk("not JSON", format!("not JSON: {error}")))
}

pub(super) fn to_line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("a message has only string keys");
    line.push(b'\n');
    line
}

pub(super) fn from_line<'a, T: Deserialize<'a>>(line: &'a [u8]) -> Result<T, Breakdown> {
    let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
    let complain = |cause: &str, why: &dyn std::fmt::Display| {
        let start = String::from_utf8_lossy(&line[..line.len().min(400)]);
        let start = excerpt(start.trim_end(), 80);
        let message = format!("a line is not of the protocol ({why}): {start}");
        Breakdown::new(FaultKind::Junk, cause, message)
    };
    match line.trim_ascii_start() {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [b'{', 0, ..] | [0, b'{', ..] => {
            Err(complain("UTF-16", &"it is in UTF-16, and has to be in UTF-8"))
        }
        [b'{', ..] => serde_json::from_slice(line).map_err(|error| {
            complain(if error.is_data() { "a missing or wrong key" } else { "not JSON" }, &error)
        }),
        // Serde would also read a list as a struct.
        _ => Err(complain("not a JSON object", &"not a JSON object")),
    }
}

/// The `id` of a request or a reply, whatever else is wrong with it.
pub(super) fn id_of(line: &[u8]) -> Option<Value> {
    #[derive(Deserialize)]
    struct Identified {
        id: Option<Value>,
    }

    from_line::<Identified>(line).ok()?.id
}

impl Reply {
    pub fn of_data(data: Vec<u8>) -> Self {
        Self { data: Some(BASE64.encode(data)), ..Self::default() }
    }

    pub fn of_json(json: &str) -> Answer<Self> {
        Ok(Self { json: Some(raw_json(json)?), ..Self::default() })
    }

    pub fn of_opened((): ()) -> Self {
        Self { opened: Some(true), ..Self::default() }
    }

    pub fn of_problems(problems: Vec<Problem>) -> Self {
        let findings = problems.into_iter().map(|Problem { is_error, rule, offset }| {
            let severity = if is_error { Severity::Error } else { Severity::Warning };
            Finding { severity, rule, offset }
        });
        Self { findings: Some(findings.collect()), ..Self::default() }
    }

    pub fn of_refusal(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Rejected(why) => Self { rejected: Some(why), ..Self::default() },
            Refusal::Unsupported(why) => Self { unsupported: Some(why), ..Self::default() },
            Refusal::Broke(how) => Self { error: Some(how.message), ..Self::default() },
        }
    }

    pub fn with_id(self, id: Option<Value>) -> Self {
        Self { id, ..self }
    }

    /// Whether a line answers some request.
    #[cfg(feature = "process")]
    pub fn is_one(line: &[u8]) -> bool {
        from_line::<Self>(line).is_ok_and(|reply| reply.answers() > 0)
    }

    fn answers(&self) -> usize {
        let refusals = [&self.rejected, &self.unsupported, &self.error].map(Option::is_some);
        let results = [
            self.data.is_some(),
            self.json.is_some(),
            self.findings.is_some(),
            self.opened.is_some(),
        ];
        refusals.iter().chain(&results).filter(|&&is_there| is_there).count()
    }

    /// Reads a line. A refusal becomes the error.
    pub fn parse(line: &[u8]) -> Answer<Self> {
        let reply: Self = from_line(line).map_err(Refusal::Broke)?;
        if reply.answers() > 1 {
            return Err(junk("more than one answer", "the reply holds more than one answer"));
        }
        match reply {
            Self { rejected: Some(why), .. } => Err(Refusal::Rejected(why)),
            Self { unsupported: Some(why), .. } => Err(Refusal::Unsupported(why)),
            Self { error: Some(why), .. } => Err(Refusal::Broke(Breakdown::of_error(why))),
            reply => Ok(reply),
        }
    }

    pub fn into_data(self) -> Answer<Vec<u8>> {
        from_base64(&self.data.ok_or_else(|| lacks("data"))?)
    }

    pub fn into_json(self) -> Answer<String> {
        Ok(Box::<str>::from(self.json.ok_or_else(|| lacks("json"))?).into())
    }

    pub fn into_opened(self) -> Answer<()> {
        let is_open = self.opened.ok_or_else(|| lacks("opened"))?;
        if is_open { Ok(()) } else { Err(Refusal::Rejected("it was not opened".into())) }
    }

    pub fn into_problems(self) -> Answer<Vec<Problem>> {
        let findings = self.findings.ok_or_else(|| lacks("findings"))?.into_iter();
        let problems = findings.map(|Finding { severity, rule, offset }| Problem {
            is_error: severity == Severity::Error,
            rule,
            offset,
        });
        Ok(problems.collect())
    }
}

fn lacks(key: &str) -> Refusal {
    let message = format!("the reply has none of \"{key}\", \"rejected\" and \"unsupported\"");
    junk(&format!("no \"{key}\""), message)
}

/// Takes `bytes` as an adapter's reply to every op on a small file of each format, then judges and
/// reports it. No input may make this panic.
pub fn fuzz_reply(bytes: &[u8]) {
    use super::{Implementation, Runner};
    use crate::{Case, Task};

    struct Parrot<'a>(&'a [u8]);

    impl Implementation for Parrot<'_> {
        fn name(&self) -> String {
            from_line::<Hello>(self.0).map(|hello| hello.name).unwrap_or_default()
        }

        fn roundtrip(&mut self, _: Input<'_>) -> Answer<Vec<u8>> {
            Reply::parse(self.0)?.into_data()
        }

        fn decode(&mut self, _: Input<'_>) -> Answer<String> {
            Reply::parse(self.0)?.into_json()
        }

        fn open(&mut self, _: Input<'_>) -> Answer<()> {
            Reply::parse(self.0)?.into_opened()
        }

        fn encode(&mut self, _: Format, _: Option<Expansion>, _: &str) -> Answer<Vec<u8>> {
            Reply::parse(self.0)?.into_data()
        }

        fn validate(&mut self, _: Input<'_>) -> Answer<Vec<Problem>> {
            Reply::parse(self.0)?.into_problems()
        }

        fn edit(&mut self, _: Input<'_>, _: &[Edit]) -> Answer<Vec<u8>> {
            Reply::parse(self.0)?.into_data()
        }
    }

    static CASES: std::sync::LazyLock<Vec<Case>> = std::sync::LazyLock::new(|| {
        let files = [
            worldcodec::wdl::Wdl::new(Expansion::Vanilla).encode(),
            worldcodec::wld::Wld::new().encode(),
            worldcodec::scn::Scn::new().encode(),
        ];
        let variants = |file: Vec<u8>| {
            let cut = super::case_from_file("cut", file[..file.len() - 5].to_vec(), None);
            let whole = super::case_from_file("whole", file.clone(), None);
            let task = Task::Edit { edits: Vec::new(), expected: Some(file) };
            [cut, whole.clone().map(|case| Case { task, ..case }), whole]
        };
        files.into_iter().flatten().flat_map(variants).flatten().collect()
    });

    // The runner catches an implementation's panics, which would hide the parser's.
    let _ = Reply::parse(bytes).and_then(Reply::into_data);
    // The same bytes, as a dying adapter's standard error.
    let _ = Breakdown::of_death(String::new(), &String::from_utf8_lossy(bytes));
    super::crash::condense(&mut bytes.to_vec());
    let report = Runner::new().run_cases(&mut Parrot(bytes), CASES.iter());
    let text =
        format!("{report:#}{}{}", report.to_junit(), super::html(std::slice::from_ref(&report)));
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "a control character got out");
}
