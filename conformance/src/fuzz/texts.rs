//! The targets that read text.

use worldcodec::{Document, Listfile};

use crate::laws;

/// Any text as the JSON form.
pub fn json(data: &[u8]) {
    let Ok(document) = Document::from_json(data) else { return };
    // A few digits can ask for megabytes of zeros.
    let Some(encoded) = document.encode().ok().filter(|bytes| bytes.len() < 1 << 18) else {
        return;
    };
    document.validate();
    laws::bytes(&encoded, &document.read_options());
    laws::values(&document);
}

/// Any bytes as a listfile: each path that an id gives can be looked up, and a later row wins in
/// both directions.
pub fn listfile(data: &[u8]) {
    let Ok(mut listfile) = Listfile::parse(data) else { return };
    let text = String::from_utf8_lossy(data);
    for id in
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<u32>().ok())
    {
        let Some(path) = listfile.path(id).map(str::to_owned) else { continue };
        let found = listfile.id(&path).expect("a listed path has an id");
        assert_eq!(listfile.path(found).and_then(|same| listfile.id(same)), Some(found));
        listfile.insert(!id, &path);
        assert_eq!(
            (listfile.id(path.to_ascii_uppercase()), listfile.path(!id)),
            (Some(!id), Some(&*path))
        );
    }
}

/// Any bytes as an adapter's reply: judging it gives a verdict.
pub fn adapter_reply(data: &[u8]) {
    crate::oracle::fuzz_reply(data);
}
