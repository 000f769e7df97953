use antics_compile::{program::*, *};
use antics_diagram::*;
struct Dir;
impl Sources for Dir { fn map(&self, name: &str) -> Result<antics_grid::map::Map, String> { antics_import::map(name, &|p| self.read(p)) } fn read(&self, name: &str) -> Result<Vec<u8>, String> { std::fs::read(format!("/tmp/wt/paths/examples/{name}")).map_err(|e| e.to_string()) } }
fn main() {
    for path in std::env::args().skip(1) {
        let name = std::path::Path::new(&path).file_stem().unwrap().to_str().unwrap();
        let c = compile(&Source::new("m.antics", &std::fs::read_to_string(&path).unwrap()), &Dir);
        let Some(p) = c.program else { println!("{name} {:?}", c.diagnostics.iter().find(|d| d.severity == Severity::Error)); continue };
        let ids: Vec<_> = (0..p.machines.len()).map(MachineId::new).filter(|&m| m.0 > 0 || p.machine(m).states.len() > 1).collect();
        let ds: Vec<_> = ids.iter().map(|&m| { let t = std::time::Instant::now(); let d = Diagram::of(&p, &p.source, m, Options { live: std::env::var("LIVE").is_ok() });
          if d.boxes.len() > 2 { println!("{name}.{} {}+{} {}x{} scale {:.2} bends {} {:?}", p.machine(m).name, d.boxes.len(), d.arrows.len(), d.width, d.height, (500./d.width).min(350./d.height), d.arrows.iter().map(|a| a.points.len()-2).sum::<usize>(), t.elapsed()); } d }).collect();
        let pal = [[0,0x72,0xb2],[0xd5,0x5e,0],[0,0x9e,0x73],[0x33,0x22,0x88],[0xe6,0x9f,0]];
        let colors = Colors { paper: [0xf7,0xf3,0xe8], ink: [0x26,0x28,0x30], faint_ink: [0x6e,0x6c,0x68], states: ds.iter().map(|d| d.boxes.iter().map(|b| if b.is_leaf { pal[b.state.index()%5] } else { [0x55,0x5b,0x69] }).collect()).collect() };
        std::fs::write(format!("/tmp/dg/{name}.svg"), svg(&ds, &colors)).unwrap();
        std::fs::write(format!("/tmp/dg/{name}.dot"), dot(&p, &ids, &colors)).unwrap();
        std::fs::write(format!("/tmp/dg/{name}.mmd"), mermaid(&p, &ids)).unwrap();
    }
}
