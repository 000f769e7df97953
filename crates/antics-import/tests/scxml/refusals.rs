//! What cannot be carried over is refused by name and line, and no input brings a panic.

use antics_compile::Source;

use crate::{imported, source};

#[track_caller]
fn refused(source: &Source, line: usize, words: &str) {
    let refusals = antics_import::scxml(source).expect_err(words);
    let shown: Vec<String> = refusals.iter().take(3).map(|refusal| source.render(refusal, false)).collect();
    assert!(
        refusals[0].message.contains(words) && source.line(refusals[0].span) == line,
        "{words}\n{}",
        shown.join("\n")
    );
}

fn with_action(action: &str) -> Source {
    source(
        "",
        &format!(
            "<datamodel><data id='n' expr='1'/></datamodel><state id='a'><onentry>\n{action}</onentry></state>"
        ),
    )
}

#[test]
fn expressions() {
    let cases = [
        ("typeof n", "`typeof`"),
        ("Math.floor(n)", "`Math.floor(…)`"),
        ("n.size", "`n.size`"),
        ("{a: 1}", "object literal"),
        ("n++", "`++`"),
        ("n = 2", "`=`"),
        ("n +", "ends too soon"),
        ("'open", "never closed"),
        ("010", "`010`"),
        ("_sessionid", "`_sessionid`"),
        ("_event", "`_event`"),
        ("_event.origin", "`_event.origin`"),
        ("_event.data.x", "no event is known to carry `_event.data.x`"),
        ("m", "`m` is not declared"),
        ("In('b')", "no state has the id `b`"),
        ("n == '1'", "a number and a string"),
        ("'a' * 2", "`*` on a string"),
        ("n || 2", "`||` that gives a number"),
        ("[n] == [n]", "comparison of arrays"),
    ];
    for (expr, words) in cases {
        refused(&with_action(&format!("<log expr=\"{expr}\"/>")), 2, words);
    }
}

#[test]
fn actions() {
    let cases = [
        ("<script>n = 2</script>", "`<script>`"),
        ("<x:beep xmlns:x='urn:x'/>", "`<x:beep>`"),
        ("<assign location='n' expr='true'/>", "a change to a boolean"),
        ("<assign location='m' expr='1'/>", "`m`, which is not declared"),
        ("<assign location='n.x' expr='1'/>", "`n.x`"),
        ("<assign location='n'><b/></assign>", "XML as a value"),
        ("<foreach array='n' item='x'/>", "a number is not supported as an array"),
        ("<if cond='n'><else/><else/></if>", "after the `<else/>`"),
        ("<raise/>", "no `event`"),
        ("<raise event='a`b'/>", "cannot be an event's name"),
        ("<send event='e' target='#_parent'/>", "`#_parent`"),
        ("<send event='e' type='http'/>", "`http`"),
        ("<send event='e' idlocation='n'/>", "`idlocation`"),
        ("<send event='e' delay='soon'/>", "`soon` is not a delay"),
        ("<send event='e' delay='99999999s'/>", "cannot be carried over"),
        ("<send eventexpr=\"'e' + n\"/>", "`eventexpr`"),
        ("<send event='e' eventexpr='n'/>", "both `event` and `eventexpr`"),
    ];
    for (action, words) in cases {
        refused(&with_action(action), 2, words);
    }
}

#[test]
fn structure() {
    let cases = [
        ("<invoke src='other.scxml'/>", "`<invoke>`"),
        ("<transition evnet='e'/>", "`evnet`"),
        ("<transition target='b'/>", "no state has the id `b`"),
        ("<transition target='b c'/><state id='b'/><state id='c'/>", "cannot be active together"),
        ("<transition event='*.x'/>", "the `*` in `*.x`"),
        ("<state id='a'/>", "two states have the id `a`"),
        ("<state id='b' initial='a'/>", "`a` is not a state within `b`"),
        ("<history id='h'><transition target='h'/></history>", "`h` is not a state within `a`"),
        ("<datamodel><data id='n' src='n.json'/></datamodel>", "`src`"),
        ("<datamodel><data id='n'/><data id='n'/></datamodel>", "declared twice"),
    ];
    for (inside, words) in cases {
        refused(&source("", &format!("<state id='a'>\n{inside}</state>")), 2, words);
    }
    refused(&source("datamodel='xpath'", "<state/>"), 1, "xpath");
    refused(&source("", ""), 1, "no states");
}

#[test]
fn bad_and_oversized_files() {
    let file = |text: &str| Source::new("door.scxml", text);
    refused(&file(""), 1, "not well-formed");
    refused(&file("<html/>"), 1, "not an SCXML chart");
    refused(&file("<scxml>\n<state>\n</scxml>"), 3, "not well-formed");
    refused(&file("<!DOCTYPE scxml [\n<!ENTITY a 'aa'>]><scxml>&a;</scxml>"), 2, "`<!ENTITY`");
    refused(&Source::decode("door.scxml", b"<scxml>\n<state id='caf\xe9'/></scxml>"), 2, "not UTF-8");
    refused(&source("", &("<state>".repeat(50_000) + &"</state>".repeat(50_000))), 1, "levels of nesting");
    refused(&source("", &"<state/>".repeat(300_000)), 1, "over 200000 elements");
    refused(&source("", &"<final/>".repeat(501)), 1, "over 500 `<final>`");
    refused(&source("", &" ".repeat(5 << 20)), 1, "over 4 MiB");
    for long in ["(", "!", "[", "1+", "n?1:", "n["] {
        refused(&with_action(&format!("<log expr='{}'/>", long.repeat(50_000))), 2, "operators deep");
    }
}

#[test]
fn an_editors_layout_is_passed_over() {
    let drawn = source(
        "xmlns:qt='http://www.qt.io/2015/02/scxml-ext'",
        "<state id='a'><qt:editorinfo geometry='0;0'/></state>",
    );
    assert_eq!(imported(&drawn), imported(&source("", "<state id='a'/>")));
}
