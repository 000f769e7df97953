//! Data, expressions, names and text mean in the model what they do in the chart.

use antics_engine::Value;

use crate::{Run, imported, source};

/// What a chart logs in its first three seconds.
fn log_of(attributes: &str, inside: &str) -> Vec<String> {
    let mut run = Run::start(&source(attributes, inside));
    (0..3000).for_each(|_| run.0.tick());
    run.logged()
}

fn on_entry(data: &str, actions: &str) -> Vec<String> {
    let listener = "<transition event='*'><log expr='_event.name'/></transition>";
    log_of(
        "",
        &format!("<datamodel>{data}</datamodel><state id='a'><onentry>{actions}</onentry>{listener}</state>"),
    )
}

#[test]
fn the_text_is_tidy() {
    let chart = r#"
      <datamodel><data id="knocks" expr="0"/></datamodel>
      <!-- Nobody is in. -->
      <state id="shut">
        <transition event="push" cond="knocks >= 2" target="open"/> <!-- At last. -->
        <history id="as-before"><transition target="quiet"/></history>
        <state id="quiet">
          <transition event="knock"><assign location="knocks" expr="knocks + 1"/></transition>
        </state>
      </state>
      <state id="open">
        <onentry><send event="push.back" delay="1.5s"/><log label="knocks" expr="knocks"/></onentry>
        <transition event="push.back" target="as-before"/>
      </state>"#;
    let model = r#"rate 1000

event any
event knock
event push
event `push.back`

machine Door {
  var knocks = 0

  # Nobody is in.
  state shut {
    state quiet {
      on knock -> stay { knocks += 1 }
    }

    # At last.
    on push, `push.back` if knocks >= 2 -> open
  }

  state open {
    enter {
      send `push.back` after 1.5s
      print("knocks: {knocks}")
    }
    on `push.back` -> resume shallow shut else quiet
  }
}
"#;
    assert_eq!(imported(&source("", chart)), model);
}

#[test]
fn expressions_give_what_ecmascript_does() {
    let data = "<data id='n' expr='7'/><data id='unset'/><data id='s'>two  words</data><data id='xs'>[1, 2.5]</data>";
    let cases = [
        ("1 + 2 * (3 - n) - -n", "0"),
        ("n - (2 - 1)", "6"),
        ("n / 2", "3.5"),
        ("-n % 3", "-1"),
        ("n % -3", "1"),
        ("7.5 % 2", "1.5"),
        ("-n % 7 === 0", "true"),
        ("1 + 2 + 'x' + 1 + 2", "3x12"),
        ("!n == false", "true"),
        ("!(n > 1 &amp;&amp; (s == '' || n != 7))", "true"),
        ("n > 9 ? 'big' : s ? s + '!' : 'none'", "two words!"),
        ("unset == 0", "false"),
        ("unset &lt; 1 || unset >= 0", "false"),
        ("unset === undefined &amp;&amp; !unset &amp;&amp; n !== undefined", "true"),
        ("xs[xs.length - 1] + s.length", "11.5"),
        ("0x10 + 1e2 + .5", "116.5"),
        ("3000000000 > n", "true"),
        ("[n, 'a']", "7,a"),
        (r"'{n} &quot;`\' \\ # \n\u00e9'", "{n} \"`' \\ # \né"),
    ];
    for (expr, value) in cases {
        assert_eq!(on_entry(data, &format!("<log expr=\"{expr}\"/>")), [value], "{expr}");
    }
}

#[test]
fn any_name_is_kept() {
    let words = "stay pop push force resume shallow best pick by none self world if else not in is let match spawn any \
                 done fail event state on to after sum send time print len text tick do _ Door b1.1 a-b 1 追う";
    for word in words.split_whitespace() {
        let is_variable = !["if", "in", "let", "b1.1", "a-b", "1"].contains(&word);
        let variable = if is_variable { word } else { "x" };
        let chart = format!(
            "<datamodel><data id='{variable}' expr='1'/></datamodel>
             <state id='first'>
               <onentry><send event='{word}' delay='1ms' namelist='{variable}'/></onentry>
               <transition event='{word}' cond='{variable} == _event.data.{variable}' target='{word}'>
                 <assign location='{variable}' expr='{variable} + 1'/><log expr='_event.name + {variable}'/>
               </transition>
             </state>
             <state id='{word}'><transition event='again' cond=\"In('{word}')\" target='h'/><history id='h'/></state>"
        );
        let mut run = Run::start(&source("", &chart));
        run.0.tick();
        assert_eq!((run.leaves(), run.logged()), (vec![word.to_owned()], vec![format!("{word}2")]));
    }
}

#[test]
fn strings_in_variables_name_events_delays_targets_and_ids() {
    let data =
        r#"<data id="name" expr="'x'"/><data id="wait" expr="'2s'"/><data id="id"/><data id="n" expr="2"/>"#;
    let actions = r##"
        <send eventexpr="name" delayexpr="wait"/>
        <assign location="name" expr="'y'"/><assign location="wait" expr="'.5s'"/>
        <send eventexpr="name" delayexpr="wait"/>
        <send event="x" delay="1s" id="doomed"/>
        <send event="late" delayexpr="n + 's'"/>
        <send event="soon" delayexpr="n * 2"/>
        <send event="first" targetexpr="n ? '#_internal' : ''"/>
        <cancel sendidexpr="id"/><assign location="id" expr="'doomed'"/><cancel sendidexpr="id"/>"##;
    assert_eq!(on_entry(data, actions), ["first", "soon", "y", "x", "late"]);
}

#[test]
fn a_loop_goes_over_a_copy_and_leaves_its_variables_set() {
    let actions = "<foreach array='xs' item='x' index='i'><assign location='xs' expr='[]'/><log expr='x * i'/></foreach>
                   <log expr='[x, i, xs.length]'/>";
    assert_eq!(on_entry("<data id='xs' expr='[4, 5, 6]'/>", actions), ["0", "5", "12", "6,2,0"]);
}

#[test]
fn late_data_is_set_on_the_first_entry_only() {
    let chart =
        "<state id='a'><onentry><log expr='n === undefined'/></onentry><transition target='b'/></state>
        <state id='b'>
          <onentry><assign location='n' expr='n + 1'/><log expr='n'/></onentry>
          <datamodel><data id='n' expr='5'/></datamodel>
          <transition cond='n &lt; 7' target='b'/>
        </state>";
    assert_eq!(log_of("binding='late'", chart), ["true", "6", "7"]);
    assert_eq!(log_of("", chart), ["false", "6", "7"]);
}

#[test]
fn data_with_no_value_is_optional_only_if_it_can_be_read_so() {
    let declared = |test: &str| {
        let chart = format!(
            "<datamodel><data id='n'/></datamodel>
             <state id='a'><transition event='go' cond='{test}' target='b'><assign location='n' expr='1'/></transition></state>
             <state id='b'><transition cond='n > 0' target='a'/></state>"
        );
        imported(&source("", &chart)).lines().find(|line| line.contains("var")).unwrap().trim().to_owned()
    };
    assert_eq!([declared("true"), declared("n != 0")], ["var n: int", "var n: int?"]);
}

#[test]
fn an_events_data_lasts_until_the_next_event() {
    let chart = "<state id='a'>
          <final id='end'><donedata><param name='score' expr='3'/></donedata></final>
          <transition event='done.state.a' target='b'/>
        </state>
        <state id='b'>
          <onentry><log expr='_event.data.score'/><send event='note'><content>Well done</content></send></onentry>
          <transition event='note'><log expr='_event.data'/></transition>
          <transition cond='_event.data.score == undefined' target='c'><log label='gone'/></transition>
        </state>
        <state id='c'/>";
    assert_eq!(log_of("", chart), ["3", "Well done", "gone"]);
}

#[test]
fn the_host_gives_what_a_transition_reads() {
    let chart = "<state id='a'>
        <transition event='hit' cond='_event.data.damage > 2'><log expr='_event.name'/></transition></state>";
    let mut run = Run::start(&source("", chart));
    for (name, values) in
        [("hit.soft", vec![Value::Int(1)]), ("hit.hard", vec![Value::Int(3)]), ("hit", vec![])]
    {
        run.0.send(run.1, name, &values).unwrap();
    }
    run.0.tick();
    assert_eq!(run.logged(), ["hit.hard"]);
}

#[test]
fn a_top_level_final_stops_the_chart() {
    let chart = "<transition event='back' target='a'/>
        <state id='a'><onentry><log label='a'/><raise event='back'/></onentry><transition target='end'/></state>
        <final id='end'><onexit><log label='over'/></onexit></final>";
    assert_eq!(log_of("", chart), ["a", "over"]);
}

#[test]
fn a_historys_default_can_hold_any_content_and_lead_to_another() {
    let chart = "<state id='a' initial='outer'>
          <history id='outer'><transition target='inner'>
            <if cond='false'><log label='no'/><else/><log label='{'/><!-- why --><log label='yes'/></if>
          </transition></history>
          <state id='b'/>
          <state id='c'>
            <history id='inner' type='deep'><transition target='e'><log label='inner'/></transition></history>
            <state id='d'/><state id='e'><onentry><log label='e'/></onentry></state>
          </state>
        </state>";
    assert_eq!(log_of("", chart), ["{", "yes", "inner", "e"]);
}
