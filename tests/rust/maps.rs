//! Map files, and the tiles and marks that a model gets from them. The public maps are no part of the project:
//! `ANTICS_CORPUS` names the folder that holds them.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use antics_compile::{Compiled, Source, Sources, compile};
use antics_engine::Options;
use antics_grid::map::Map;

use crate::harness::{start, told};

struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Sources for Files<'_> {
    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let found = self.0.iter().find(|(path, _)| *path == name);
        found.map(|(_, text)| text.as_bytes().into()).ok_or("no such file".into())
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        antics_import::map(name, &|path| self.read(path))
    }
}

/// A world on the first of the files.
fn world(files: &[(&str, &str)], members: &str) -> Compiled {
    let text = format!("world {{\nmap \"{}\"\n{members}\n}}", files[0].0);
    compile(&Source::new("model.antics", &text), &Files(files))
}

fn messages(compiled: &Compiled) -> Vec<String> {
    compiled.diagnostics.iter().map(|found| format!("{}; {}", found.message, found.hint)).collect()
}

/// Each cell as the number of its tile, with a space between rows.
fn tiles(files: &[(&str, &str)], members: &str) -> String {
    let compiled = world(files, members);
    assert_eq!(messages(&compiled), [""; 0]);
    let terrain = compiled.program.unwrap().terrain.unwrap();
    let rows = terrain.tiles.chunks(terrain.size[0] as usize);
    rows.map(|row| row.iter().map(u8::to_string).collect()).collect::<Vec<String>>().join(" ")
}

fn marks(files: &[(&str, &str)], name: &str) -> String {
    let compiled = world(files, &format!("start {{ print(marks(\"{name}\")) }}"));
    assert_eq!(messages(&compiled), [""; 0]);
    let printed = told(&mut start(&Arc::new(compiled.program.unwrap()), 1, "", Options::default()));
    printed[0].trim_start_matches("0: ").replace("cell", "")
}

fn tmx(header: &str, body: &str) -> String {
    format!(r#"<map orientation="orthogonal" tilewidth="10" tileheight="10" {header}>{body}</map>"#)
}

fn walls(data: &str) -> String {
    tmx(r#"width="3" height="2""#, &format!(r#"<layer name="Walls" width="3" height="2">{data}</layer>"#))
}

fn packed(compression: &str, base64: &str) -> String {
    walls(&format!("<data encoding=\"base64\" compression=\"{compression}\">\n {base64}\n</data>"))
}

const WALLS: &str = "tile floor\ntile wall solid from layer \"Walls\"";

#[test]
fn every_encoding_gives_the_same_cells() {
    // The third is flipped, and the fifth is all flags and no tile.
    let ids = "1,0,2147483650,\n0,3758096384,1";
    let elements: String = ids.split(',').map(|id| format!("<tile gid=\"{}\"/>", id.trim())).collect();
    let json = format!(
        r#"{{"orientation":"orthogonal","width":3,"height":2,"tilewidth":8,"tileheight":8,
        "layers":[{{"type":"tilelayer","name":"Walls","data":[{ids}]}}]}}"#
    );
    for text in [
        walls(&format!("<data encoding=\"csv\">{ids}</data>")),
        walls(&format!("<data>{}</data>", elements.replace(" gid=\"0\"", ""))),
        packed("", "AQAAAAAAAAACAACAAAAAAAAAAOABAAAA"),
        packed("zlib", "eJxjZIAAJgaGBijzASOQAAALNAFl"),
        packed("gzip", "H4sIAAAAAAACA2NkgAAmBoYGKPMBI5AAAMkPRpUYAAAA"),
        packed("zstd", "KLUv/SAYwQAAAQAAAAAAAAACAACAAAAAAAAAAOABAAAA"),
        json,
    ] {
        assert_eq!(tiles(&[("level", &text)], WALLS), "101 001", "{text}");
    }
}

const TOWN: &[(&str, &str)] = &[
    (
        "maps/town.tmx",
        r#"<map orientation="orthogonal" width="5" height="4" tilewidth="10" tileheight="10">
  <tileset firstgid="11" source="../sets/land.tsj"/>
  <layer name="Ground"><data encoding="csv">11,12,12,11,11, 11,11,11,11,11, 11,11,11,11,11, 11,11,11,11,13</data></layer>
  <group name="Built" offsetx="10">
    <objectgroup name="Walls">
      <object x="10" y="0" width="20" height="20"/>
      <object name="fence" x="-10" y="38" width="30" height="2"/>
      <object x="0" y="20" width="10" height="10" rotation="90"/>
    </objectgroup>
  </group>
  <objectgroup name="People">
    <object name="round" x="45" y="5"><polyline points="0,0 0,20 -30,20"/></object>
    <object name="Ann" type="guard" x="5" y="15"><point/></object>
    <object name="Bo" class="guard" x="50" y="40"><point/></object>
    <object template="../sets/chest.tx" x="30" y="30"/>
  </objectgroup>
</map>"#,
    ),
    (
        "sets/land.tsj",
        r#"{"tiles":[{"id":1,"properties":[{"name":"kind","value":"water"},{"name":"depth","value":2.0}]},
        {"id":2,"type":"loot","properties":[{"name":"locked","value":false}]}]}"#,
    ),
    (
        "sets/chest.tx",
        r#"<template><tileset firstgid="1" source="land.tsj"/><object gid="3" width="10" height="10">
        <properties><property name="locked" value="true"/></properties></object></template>"#,
    ),
];

#[test]
fn layers_and_properties_give_tiles_and_the_later_wins() {
    let bound = |from: &str| tiles(TOWN, &format!("tile grass\ntile other from {from}"));
    assert_eq!(bound(r#"layer "Walls""#), "00110 00110 10000 11100");
    assert_eq!(bound(r#"layer "Built""#), bound(r#"layer "Built/Walls""#));
    assert_eq!(bound(r#"layer "People" = "round""#), "00001 00001 01111 00000");
    assert_eq!(bound(r#"property "depth" = 2"#), "01100 00000 00000 00000");
    assert_eq!(bound(r#"property "class" = "loot""#), "00000 00000 00010 00001");
    assert_eq!(bound(r#"property "locked""#), "00000 00000 00010 00000");
    let both = format!("{WALLS}\ntile water from property \"kind\" = \"water\"");
    assert_eq!(tiles(TOWN, &both), "02210 00110 10000 11100");
}

#[test]
fn marks_come_by_name_class_or_layer() {
    assert_eq!(marks(TOWN, "round"), "[(4, 0), (4, 2), (1, 2)]");
    assert_eq!(marks(TOWN, "guard"), "[(0, 1), (4, 3)]");
    assert_eq!(marks(TOWN, "loot"), "[(3, 2)]");
    assert_eq!(marks(TOWN, "Walls"), "[(3, 1), (1, 3), (0, 2)]");
}

#[test]
fn an_infinite_map_moves_tiles_and_marks_alike() {
    let text = tmx(
        r#"width="1" height="1" infinite="1""#,
        r#"<layer name="Walls"><data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">1,0</chunk>
        <chunk x="1" y="0" width="1" height="1">1</chunk></data></layer>
        <objectgroup name="Start"><object x="-5" y="5"/></objectgroup>"#,
    );
    assert_eq!(tiles(&[("a.tmx", &text)], WALLS), "1000 0001");
    assert_eq!(marks(&[("a.tmx", &text)], "Start"), "[(1, 1)]");
}

#[test]
fn an_offset_moves_a_tile_to_the_cell_that_holds_its_middle() {
    let moved = |offset: &str| {
        let text = walls(r#"<data encoding="csv">0,1,0,0,0,0</data>"#);
        let text =
            text.replace("<layer", &format!("<group {offset}><layer")).replace("</map>", "</group></map>");
        tiles(&[("a.tmx", &text)], WALLS)
    };
    assert_eq!(moved(r#"offsetx="-10" offsety="6""#), "000 100");
    assert_eq!(moved(r#"offsetx="-5" offsety="5""#), "010 000");
    assert_eq!(moved(r#"offsetx="1e300""#), "000 000");
}

#[test]
fn a_text_map_may_have_any_line_ends_and_stray_spaces() {
    let read = |text: &str| tiles(&[("a", text)], r##"tile floor ". "; tile wall "#@" solid"##);
    for header in ["", "type octile\nheight 2\nwidth 2\nmap\n"] {
        let text = format!("{header}.@\n@.\n");
        for end in ["\r", "\r\n", " \n", "\t \r\n"] {
            assert_eq!(read(&text.replace('\n', end)), "01 10", "{end:?}");
        }
        assert_eq!([read(&format!("{text}   \n")), read(&text.replace(".@", ".@ "))], ["01 10"; 2]);
    }
    assert_eq!([read("# \n##\n"), read(" # \n## \n")], ["10 11", "010 110"]);
}

#[test]
fn an_ldtk_level_is_chosen_by_name() {
    let project = r#"{"defaultGridSize":8,"defs":{"layers":[{"uid":1,"intGridValues":[{"value":2,"identifier":"lava"}]}]},
        "levels":[{"identifier":"Top","pxWid":8,"pxHei":8,"layerInstances":[]},
        {"identifier":"Cave","layerInstances":null,"externalRelPath":"w/Cave.ldtkl"}]}"#;
    let cave = r#"{"identifier":"Cave","pxWid":32,"pxHei":16,"layerInstances":[
        {"__identifier":"Things","__type":"Entities","__gridSize":8,"entityInstances":[
          {"__identifier":"Bat","__grid":[3,1],"px":[28,16],"__pivot":[0.5,1],"width":8,"height":8,"fieldInstances":[
            {"__identifier":"patrol","__type":"Array<Point>","__value":[{"cx":2,"cy":0},{"cx":0,"cy":1}]}]}]},
        {"__identifier":"Rock","__type":"IntGrid","layerDefUid":1,"__gridSize":16,"__cWid":2,"__cHei":1,"intGridCsv":[1,2]}]}"#;
    let files = [("w.ldtk#Cave", ""), ("w.ldtk", project), ("w/Cave.ldtkl", cave)];
    let members = r#"tile air; tile rock from layer "Rock" = 1; tile lava from layer "Rock" = "lava"
        tile roost from layer "Things""#;
    assert_eq!(tiles(&files, members), "1122 1123");
    assert_eq!([marks(&files, "Bat"), marks(&files, "patrol")], ["[(3, 1)]", "[(2, 0), (0, 1)]"]);
    assert_eq!(marks(&files, "Bat.patrol"), marks(&files, "patrol"));
    assert!(messages(&world(&files, r#"let a = marks("Rock.patrol")"#))[0].contains("no object"));
    assert_eq!(Files(&files).map("w.ldtk#Cave").unwrap().mark_counts(), [("Bat", 1), ("patrol", 2)].into());
    assert_eq!(tiles(&files[1..], "tile air"), "0");
    assert!(Files(&files).map("w.ldtk#cave").unwrap_err().ends_with("did you mean `Cave`?"));
    assert_eq!(Files(&files[..2]).map("w.ldtk").unwrap_err(), "its level `w/Cave.ldtkl`: no such file");
}

#[test]
fn a_moving_ai_map_needs_no_glyphs() {
    let files = [("a.map", "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n@.T\r\nSGW\r\n")];
    assert_eq!(tiles(&files, ""), "101 001");
    assert_eq!(tiles(&files, "tile floor; tile tree \"T\" cost 3; tile rock solid"), "201 002");
}

#[test]
fn a_map_is_found_beside_the_file_that_names_it() {
    let files =
        [("lib/world.antics", "world { map \"a.txt\"; tile floor \" \" }"), ("lib/a.txt", "   \n   \n")];
    let compiled = compile(&Source::new("model.antics", "use \"lib/world.antics\""), &Files(&files));
    assert_eq!(compiled.program.unwrap().terrain.unwrap().size, [3, 2]);
}

#[test]
fn a_wrong_name_gets_the_right_one() {
    for (members, message) in [
        (
            r#"tile a from layer "walls""#,
            "`maps/town.tmx` has no layer called `walls`; did you mean `Walls`?",
        ),
        (r#"tile a from property "kinds""#, "has no property called `kinds`; did you mean `kind`?"),
        (r#"tile a from property "kind" = "lava""#, "is never `lava` in `maps/town.tmx`; it has `water`"),
        (r#"tile a from layer "Ground" = 4"#, "it has `11`, `12`, `13`, `loot`"),
        (r#"tile a from layer "Walls""#, "the first tile fills the whole map"),
        ("var a = height", "the map's height is `cells[-1].y + 1`"),
        (r#"tile a from layer "Walls" = a"#, "a map's value is plain text"),
        (r#"let a = marks("gaurd")"#, "no object, class or layer called `gaurd`; did you mean `guard`?"),
    ] {
        let found = messages(&world(TOWN, members));
        assert!(found.len() == 1 && found[0].contains(message), "{found:?}");
    }
}

#[test]
fn a_bad_file_gets_one_message_with_its_name_and_the_cause() {
    let small = r#"width="1" height="1""#;
    let huge_layer = r#"<layer name="L" width="8000" height="8000"><data encoding="csv">1</data></layer>"#;
    for (text, cause) in [
        (tmx(small, r#"<tileset source="gone.tsx"/>"#), "its tileset `gone.tsx`: no such file"),
        (tmx(small, r#"<objectgroup><object template="gone.tx"/></objectgroup>"#), "its template `gone.tx`"),
        (tmx(small, "").replace("orthogonal", "hexagonal"), "its orientation is hexagonal"),
        (tmx(small, "").replace("orthogonal", "staggered"), "its orientation is staggered"),
        (tmx(r#"width="99999999999" height="2""#, ""), "a side must be from 1 to 16384"),
        (tmx(small, huge_layer), "the layers hold over"),
        (tmx(small, &("<group>".repeat(50_000) + &"</group>".repeat(50_000))), "levels of nesting"),
        (walls(r#"<data encoding="csv">1,2</data>"#), "`Walls`: it has 2 tiles, but its size calls for 6"),
        (walls(r#"<data encoding="csv">1,x</data>"#), "`x` is not a tile's id"),
        (
            packed("zlib", "eNrtwTEBAAAAwqD1T20ND6AAAAAAAAAAAAAAAAAAAAAAAAAAeDBOIAAB"),
            "it unpacks to more than the 6 tiles",
        ),
        (packed("zlib", "eJxjZA"), "its zlib data is damaged or cut off"),
        (packed("lzma", ""), "the compression `lzma`"),
        (TOWN[0].1[..200].into(), "it is cut off"),
        (r#"{"width":3,"layers":["#.into(), "it is cut off"),
        ("...\n..\n".into(), "row 2 has 2 cells, but the first has 3"),
        ("...\n.?.\n".into(), "no tile has the glyph \"?\", which is in row 2, column 2"),
        ("type octile\nheight 3\nwidth 1\nmap\n.\n".into(), "it is cut off"),
        (String::new(), "it is empty"),
    ] {
        let compiled = world(&[("level", &text)], "tile floor \".\"");
        let found = messages(&compiled);
        assert!(compiled.program.is_none() && found.len() == 1, "{cause}: {found:?}");
        assert!(found[0].contains("`level`") && found[0].contains(cause), "{cause}: {found:?}");
        assert!(!found[0].contains("by its path"), "{found:?}");
    }
    assert_eq!(Files(&[("a.antics", "..")]).map("a.antics").unwrap_err(), "it is a model, not a map");
}

#[test]
fn a_missing_image_costs_only_the_art() {
    let set = r#"<tileset firstgid="1" tilewidth="10" tileheight="10" columns="1"><image source="a.png"/></tileset>"#;
    let text = walls(r#"<data encoding="csv">1,0,0,0,0,1</data>"#).replace("<layer", &format!("{set}<layer"));
    let compiled = world(&[("a.tmx", &text)], WALLS);
    assert!(messages(&compiled)[0].starts_with("cannot read the map's image `a.png`"));
    assert_eq!(compiled.program.unwrap().terrain.unwrap().tiles, [1, 0, 0, 0, 0, 1]);
    let art = Files(&[("a.tmx", &text), ("a.png", "")]).map("a.tmx").unwrap().art;
    assert_eq!(
        art.stamps.iter().map(|stamp| stamp.to).collect::<Vec<_>>(),
        [[0, 0, 10, 10], [20, 10, 10, 10]]
    );
}

#[test]
fn the_public_maps_have_their_sizes_and_counts() {
    let Some(corpus) = std::env::var_os("ANTICS_CORPUS") else {
        return eprintln!("skipped: ANTICS_CORPUS is not set");
    };
    let folder = Path::new(&corpus).join("maps");
    let table = |name| -> Vec<Vec<String>> {
        let text = fs::read_to_string(folder.join(name)).unwrap();
        text.lines().skip(1).map(|row| row.split('\t').map(String::from).collect()).collect()
    };
    let (index, layers) = (table("index.tsv"), table("layers.tsv"));
    assert!(!index.is_empty());
    for row in index {
        let map = antics_import::map(&row[0], &|path| {
            fs::read(folder.join(path)).map_err(|error| error.to_string())
        });
        if matches!(row[3].as_str(), "hexagonal" | "staggered") {
            assert!(map.unwrap_err().contains(&row[3]));
            continue;
        }
        let map = map.unwrap_or_else(|cause| panic!("{}: {cause}", row[0]));
        assert_eq!(map.declared.map(|side| side.to_string()), row[1..3], "{}", row[0]);
        let found = map.contents.iter().map(|entry| format!("{} {} {}", entry.name, entry.kind, entry.count));
        let expected = layers.iter().filter(|layer| layer[0] == row[0]).map(|layer| layer[1..].join(" "));
        assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{}", row[0]);
    }
}
