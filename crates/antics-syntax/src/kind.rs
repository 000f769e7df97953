//! The kinds of token and node. Each node's comment lists its child nodes, in order.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    // Tokens. Keywords are words: the parser tells them from names by where they stand.
    /// Spaces, line ends, comments, and characters that have no meaning.
    Trivia,
    Word,
    QuotedWord,
    Digits,
    Symbol,
    QuoteOpen,
    Characters,
    QuoteClose,
    /// The braces round a value inside text.
    HoleOpen,
    HoleClose,
    End,

    /// Declarations.
    Model,
    /// What could not be read, or stands where something is missing.
    Error,
    Name,
    /// Names.
    Path,
    /// A `Path`: what the `Name` before it used to be. It may stand anywhere after that, so `nodes` leaves it out.
    Was,

    // Declarations.
    /// `Name`, `Type`?, `Value`, `Within`?
    Param,
    /// `Name`, `Type`?, `Value`?
    Let,
    /// `Name`, `Type`?, `Value`?
    Var,
    /// `Name`, a `Body` of names.
    Enum,
    /// `Name`, `Parameters`, `Type`?, `Block`
    Fn,
    /// An expression.
    Rate,
    /// `Body`
    World,
    /// `Name`, `Parameters`?, `Flag`?, `Body`
    Machine,
    /// `Name`, `Value`
    Metric,
    /// `Text`, an expression.
    Always,
    /// `Name`, `Parameters`?; or the `Flag` `any`.
    Event,
    /// `Name`, `Parameters`
    Record,
    /// `Name`, `Parameters`?, `Body`
    Part,
    /// `Text`
    Use,
    /// `Text`, `Arguments`? after `with`, `Seeds`?, `Block`
    Test,
    /// `Text`, then the `Flag` `never` and an expression, or the two expressions round `can reach`.
    Prove,
    /// Members.
    Body,
    /// `Flag`?, `Name`, `Parameters`?, `Instance`?, `Holds`?, `Body`?
    State,
    /// `Name`, `Arguments`?: the part that a state is made from.
    Instance,
    /// Expressions.
    Holds,
    /// `Name`, `Type`?, `Value`?, `From`?
    Input,
    /// `Name`, `Value`
    Slots,
    /// `Name`, `Parameters`?
    Command,
    /// `Name`, `Parameters`?, `Type`?
    Task,
    /// `Block`
    Do,
    /// Targets, `Block`?
    Initial,
    /// `Block`, after `enter`, `exit`, `tick` or `start`.
    Handler,
    /// A trigger, `Guard`?, `Arrow`?, `Block`?. After `when` the trigger is an expression or `Binding`, and
    /// `Lasting`?; after `after` or `every`, an expression; after `on`, `Patterns`; and `now` has none.
    Rule,
    /// A `Pattern` or one of the `Flag`s `any`, `done` and `fail`, for each event.
    Patterns,
    /// `Name`, `Arguments`? of names.
    Pattern,
    /// The `Flag` `force`?, then targets, after the `Flag` `push`?; or the `Flag` `stay` or `pop`; or a `Choice`.
    Arrow,
    /// `Path`, `Arguments`?. A target is one of these, or a `Resume`.
    Target,
    /// The `Flag` `shallow`?, `Path`, `Otherwise`?
    Resume,
    /// Targets, `Block`?, after `else`.
    Otherwise,
    /// `Margin`?, a `Body` of candidates, after `best` or `pick`.
    Choice,
    /// Targets, `Score`, `Guard`?
    Candidate,
    /// Two expressions, `Flag`?
    Size,
    /// `Text` or `LongText`, `Flag`?
    Map,
    /// An expression.
    Moves,
    /// `Name`, `Type`?, then any of `Spread`, `Fade` and `Look`.
    Plane,
    /// `Name`, `Text`?, then any of `Flag`, `Cost`, `From`, `Look` and a `Body` of looks.
    Tile,
    /// On a tile: the `Name` `layer` or `property`, `Text`, `Value`? On an input: an expression.
    From,
    /// `Name`, expressions.
    Look,

    // Parts.
    Flag,
    /// A `Parameter` each.
    Parameters,
    /// `Name`, `Type`?, and in a record `Value`?
    Parameter,
    /// `Name`, `Type`? for its items, and the `Flag` `?` if it is optional.
    Type,
    /// The expression after `=` or `with`.
    Value,
    /// The expression after `in` or `within`.
    Within,
    /// The expression after `if`.
    Guard,
    /// The expression after `by`.
    Score,
    /// The expression after `at`.
    At,
    /// The expression after `to`.
    To,
    /// The expression after `after`, in a `send`.
    Delay,
    /// The expression after `for`, in a `when`.
    Lasting,
    /// The expression after `margin`.
    Margin,
    /// The expression after `cost`, `spread` or `fade`.
    Cost,
    Spread,
    Fade,
    /// The expression after `until`.
    Until,
    /// The number after `for`, in a `test`.
    Seeds,
    /// The number or name before `times`.
    Times,
    /// Expressions, then any that are `Named`.
    Arguments,
    /// `Name`, an expression.
    Named,
    /// `Name`, an expression: `let x = optional` as a condition.
    Binding,
    Operator,

    // Statements. An expression is one too.
    /// Statements.
    Block,
    /// An expression, `Operator`, an expression.
    Assign,
    /// `Name`, an expression, `Block`
    For,
    /// An expression unless it is endless, `Block`
    Repeat,
    /// An expression, if it has one.
    Return,
    Break,
    Continue,
    /// An expression.
    Despawn,
    /// `Name`, `Arguments`?, `To`?, `Delay`?
    Send,
    /// `Name`, `Arguments`?
    Raise,
    /// `Name`
    Cancel,

    // The steps of a `do`.
    /// An expression, or `Until`.
    Wait,
    /// An expression or `Binding`.
    Require,
    /// `Block`, after `first`, `all`, `race`, `try` or `committed`.
    Composite,
    /// An expression or `Binding`, `Block`
    While,
    /// An expression, `Block`
    Timeout,

    // The steps of a `test`.
    /// An expression; or `Until` and `Within`.
    Run,
    /// An expression or `Binding`.
    Expect,
    /// An expression, `Value`?, after `finish` or `fail`.
    Answer,

    // Expressions. A `Name` is one too.
    Number,
    /// An expression, the `Name` of its unit.
    Duration,
    /// A `Piece` for each run of characters, and an expression for each `{hole}`.
    Text,
    Piece,
    /// Text in triple quotes, with them.
    LongText,
    /// `true`, `false`, `none`, `self` or `world`.
    Keyword,
    /// Expressions.
    List,
    /// An expression.
    Group,
    /// `Operator`, an expression.
    Unary,
    /// An expression, `Operator`, an expression.
    Binary,
    /// An expression, `Operator`, `Path`
    Is,
    /// An expression, `Operator`, the `Flag` `abort`?, `Name`, `Arguments`?, `Times`?
    Did,
    /// An expression, `Name`
    Field,
    /// Two expressions.
    Index,
    /// An expression, `Arguments`
    Call,
    /// A condition and a `Block` for each branch, then one more `Block` if there is an `else`.
    If,
    /// An expression, a `Body` of arms.
    Match,
    /// Patterns, then a statement or `Block`.
    Arm,
    /// `Name`, an expression, `Guard`?, `Score`?, after `best`, `least`, `any`, `sum` or `mean`.
    Query,
    /// `Name`, `Arguments`?, `At`?
    Spawn,
}

impl Kind {
    pub fn is_token(self) -> bool {
        (self as u8) <= Kind::End as u8
    }
}
