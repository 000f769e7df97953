//! Scenes and PNGs.

use std::collections::HashSet;
use std::io::{Cursor, ErrorKind};

use antics_draw::color::{PAPER, Rgb, mix};
use antics_draw::{Camera, Shape, View};
use antics_engine::Sim;

use crate::{colony_art, run, start_with};

/// The rows of a decoded PNG.
fn png((sim, camera): &(Sim, Camera)) -> Vec<Vec<Rgb>> {
    let mut file = Vec::new();
    camera.png(sim, &mut file).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    bytes.as_chunks().0.chunks(width).map(<[Rgb]>::to_vec).collect()
}

#[test]
fn the_dot_leaves_a_fading_trail_and_the_target_is_marked() {
    let rows = png(&run("chase", 5));
    let middle = |x: usize, y: usize| rows[y * 20 + 10][x * 20 + 10];
    let dot = [0xb8, 0x43, 0x1f];
    assert_eq!(
        [middle(20, 16), middle(20, 15), middle(20, 14)],
        [255, 214, 180].map(|left| mix(PAPER, dot, left))
    );
    assert!(middle(22, 20) < middle(20, 20) && middle(20, 20) < PAPER);
    assert_eq!(middle(5, 5), PAPER);
}

#[test]
fn the_active_band_is_dark_and_its_bar_shrinks() {
    let scatter = [0x3d, 0x43, 0x50];
    let lengths = |ticks| {
        let rows = png(&run("cycle", ticks));
        let dark = |row: &Vec<Rgb>| row.iter().skip(24).take_while(|&&pixel| pixel == scatter).count();
        rows.iter().map(dark).collect::<HashSet<_>>()
    };
    assert_eq!(lengths(60), HashSet::from([0]));
    assert!(lengths(150).is_superset(&HashSet::from([592, 592 * 3 / 4])));
    assert!(lengths(210).is_superset(&HashSet::from([592, 592 / 4])));
}

#[test]
fn sprites_are_drawn_pixel_for_pixel() {
    let colony = run("colony", 0);
    let (rows, wall) = (png(&colony), colony.1.looks().tiles[1].look.sprite.clone().unwrap());
    assert_eq!(rows[0].len(), 45 * 16);
    for (at, pixel) in wall.0.iter().enumerate() {
        assert_eq!(rows[35 * 16 + at / 16][44 * 16 + at % 16], pixel[..3]);
    }
}

#[test]
fn a_damaged_image_costs_only_the_art() {
    let colony = start_with("colony", &colony_art()[..200]);
    let looks = colony.1.looks();
    assert!(looks.warnings[0].starts_with("cannot read colony.png") && !looks.has_sprites());
    assert!(png(&colony).concat().contains(&[0xd6, 0x22, 0x2e]), "food keeps its colour");
}

#[test]
fn states_inherit_each_part_and_defaults_differ() {
    let model = r##"
        machine A { look glyph "a"; state P { look color "#f00"; state X {}; state Y { look glyph "y" } }; state Q {} }
        machine B { state Fly {}; state Flee {} }"##;
    let (_, camera) = run(model, 0);
    let look = |machine: usize, state: usize| &camera.looks().machines[machine].states[state].look;
    assert_eq!([look(1, 2).color, look(1, 3).color], [[255, 0, 0]; 2]);
    assert_eq!(
        [(1, 2), (1, 3), (1, 4), (2, 1), (2, 2)].map(|(m, s)| &*look(m, s).glyph),
        ["a", "y", "a", "F", "l"]
    );
    assert_eq!(HashSet::from([look(1, 4).color, look(2, 1).color, look(2, 2).color]).len(), 3);
    assert_eq!([look(1, 2).shape, look(2, 1).shape], [Shape::Disc, Shape::Diamond]);
}

#[test]
fn of_parallel_states_the_one_with_a_look_is_drawn() {
    let model = r##"world { size 3, 3; start { spawn A at cell(1, 1) } }
        machine A { parallel state P { state Legs { state Walk {} }; state Mood { state Cross { look color "#f00" } } } }"##;
    let (sim, camera) = run(model, 0);
    assert_eq!(camera.whole_scene(&sim, 9).field.unwrap().spot(1, 1).unwrap().color(), [255, 0, 0]);
}

#[test]
fn the_legend_has_an_icon_only_for_what_can_be_drawn() {
    // No agent is ever born, so only the legend can show a colour.
    let has_red = |regions: &str| {
        let regions =
            regions.replace("RED", r##"look color "#f00""##).replace("BLUE", r##"look color "#00f""##);
        let model = format!("world {{ size 3, 3 }}\nmachine A {{ parallel state P {{ {regions} }} }}");
        png(&run(&model, 0)).concat().contains(&[255, 0, 0])
    };
    assert!(has_red("state Mood { RED }; state Coat { BLUE }"));
    assert!(!has_red("state Coat { BLUE }; state Mood { RED }"));
    assert!(has_red("state Coat { state On { BLUE }; state Off {} }; state Mood { RED }"));
}

#[test]
fn a_huge_world_gives_a_bounded_picture_in_which_a_lone_agent_and_the_walls_show() {
    let model = r##"world { size 8192, 4000; tile a "."; tile b "#" solid; start { border(b); spawn A at cell(4000, 99) } }
        machine A { look color "#f00" }"##;
    let rows = png(&run(model, 0));
    assert!(rows[0].len() <= 1600 && rows.len() < 900);
    assert!(rows[300][0] != PAPER && rows[300][rows[0].len() - 1] != PAPER && rows[300][1] == PAPER);
    assert!(rows[..100].concat().iter().filter(|&&pixel| pixel == [255, 0, 0]).count() > 20);
}

#[test]
fn a_view_is_cut_to_the_grid() {
    let (sim, camera) = run("colony", 0);
    let spots =
        |left| camera.scene(&sim, Some(View { left, top: 30, columns: 99, rows: 99, stride: 2 })).field;
    assert_eq!([40, 45, 900].map(|left| spots(left).unwrap().spots.len()), [9, 0, 0]);
}

#[test]
fn any_number_of_states_gives_a_bounded_picture() {
    let states: String = (0..500).map(|n| format!("state 状態{n} {{}}\n")).collect();
    for world in ["", "world { size 4, 4 }"] {
        let rows = png(&run(&format!("{world}\nmachine A {{\n{states}}}"), 0));
        assert!(rows[0].len() <= 1600 && rows.len() <= 1000);
    }
}

#[test]
fn a_writers_error_keeps_its_kind() {
    let (sim, camera) = run("cycle", 0);
    assert_eq!(camera.png(&sim, &mut [0; 99][..]).unwrap_err().kind(), ErrorKind::WriteZero);
}
