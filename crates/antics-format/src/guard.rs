//! Holds a formatted model to the one that was given. A line end can change what tokens mean, so the whole
//! trees are compared, comments and all.

use antics_syntax::{Diagnostic, Kind, Node, Span, Tree, parse};

use crate::map;
use crate::walk::{Visit, walk};

/// The error points at the first place in `given` that would read otherwise.
pub fn expect_same(given: &Tree, formatted: &str) -> Result<(), Diagnostic> {
    let result = parse(formatted);
    let mut after = contents(result.root());
    let differs =
        contents(given.root()).find(|(_, before)| after.next().is_none_or(|(_, after)| after != *before));
    let span = match differs {
        Some((node, _)) => node.span(),
        None if after.next().is_some() || !result.errors.is_empty() => Span::default(),
        None => return Ok(()),
    };
    let hint = "that is a bug in the formatter; please report it, and lay this out another way meanwhile";
    Err(Diagnostic::error(span, "this cannot be formatted without changing its meaning", hint))
}

#[derive(PartialEq)]
enum Content<'a> {
    Start(Kind),
    End,
    Text(&'a str),
    Map(Vec<&'a str>),
}

fn contents(root: Node<'_>) -> impl Iterator<Item = (Node<'_>, Content<'_>)> {
    walk(root).filter_map(|visit| match visit {
        Visit::Enter(node) => Some((node, Content::Start(node.kind()))),
        Visit::Leave(node) => Some((node, Content::End)),
        Visit::Atom(node) if node.kind() == Kind::LongText => {
            Some((node, Content::Map(map::rows(node.text()))))
        }
        Visit::Atom(node) => Some((node, Content::Text(node.text()))),
        Visit::Comment(node) => Some((node, Content::Text(node.text().trim_end()))),
        Visit::Space(_) => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_change_but_of_layout_is_refused() {
        let given = "fn f() { a - b } # c\nworld { map \"\"\"\n .#\n  .\n\"\"\" }\nlet t = \"x {1}\"\n";
        let is_refused = |from, to| expect_same(&parse(given), &given.replace(from, to)).is_err();
        assert!(!is_refused("a - b", "a -\n b"));
        assert!(!is_refused("\n .#\n  .", "\n.#\n ."));
        let changes = [
            ("a - b", "a\n- b"),
            ("a - b", "a + b"),
            (" # c", ""),
            ("# c", "#c"),
            ("\n  .\n", "\n .\n"),
            ("x {1}", "x  {1}"),
            ("{1}\"\n", "{1}\"\nrate 1"),
            ("{1}\"\n", "{1}\" $"),
            ("let t = \"x {1}\"\n", ""),
        ];
        for (from, to) in changes {
            assert!(is_refused(from, to), "{from:?} to {to:?}");
        }
    }
}
