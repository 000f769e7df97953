//! The gallery, built into the binary so that it runs from anywhere.

/// A built-in model.
pub struct Example {
    pub name: &'static str,
    pub text: &'static str,
    /// The other files that the model names, such as its art.
    pub files: &'static [(&'static str, &'static [u8])],
}

/// What a new model starts as.
pub const STARTER: Example =
    Example { name: "starter", text: include_str!("new/starter.antics"), files: &[] };

/// The examples, simplest first.
pub const EXAMPLES: &[Example] = &[
    Example { name: "cycle", text: include_str!("cycle.antics"), files: &[] },
    Example { name: "chase", text: include_str!("chase.antics"), files: &[] },
    Example {
        name: "colony",
        text: include_str!("colony.antics"),
        files: &[("colony.png", include_bytes!("colony.png"))],
    },
    Example { name: "guard", text: include_str!("guard.antics"), files: &[] },
    Example { name: "platformer", text: include_str!("platformer.antics"), files: &[] },
    Example { name: "siege", text: include_str!("siege.antics"), files: &[] },
    Example {
        name: "maze",
        text: include_str!("maze.antics"),
        files: &[("colony.png", include_bytes!("colony.png"))],
    },
    Example { name: "trails", text: include_str!("trails.antics"), files: &[] },
    Example { name: "wolves", text: include_str!("wolves.antics"), files: &[] },
    Example { name: "schelling", text: include_str!("schelling.antics"), files: &[] },
    Example { name: "village", text: include_str!("village.antics"), files: &[] },
    Example { name: "workers", text: include_str!("workers.antics"), files: &[] },
    Example {
        name: "ghosts",
        text: include_str!("ghosts.antics"),
        files: &[("ghosts.png", include_bytes!("ghosts.png"))],
    },
    Example {
        name: "stealth",
        text: include_str!("stealth.antics"),
        files: &[
            ("stealth.tmx", include_bytes!("stealth.tmx")),
            ("stealth.png", include_bytes!("stealth.png")),
        ],
    },
];

impl Example {
    pub fn named(name: &str) -> Option<&'static Example> {
        EXAMPLES.iter().find(|example| example.name == name)
    }

    /// The comment on the model's first line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches('#').trim()
    }
}
