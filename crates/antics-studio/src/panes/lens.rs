//! Panning and zooming, for the world and the diagram.

use eframe::egui::{PointerButton, Pos2, Rect, Response, Ui, Vec2};

/// It fits the whole picture until it is moved.
#[derive(Default)]
pub struct Lens(Option<Focus>);

#[derive(Clone, Copy)]
pub struct Focus {
    /// The point of the picture that is in the middle of the pane.
    pub centre: Pos2,
    /// Points on the screen to one unit of the picture.
    pub scale: f32,
}

impl Focus {
    /// Where the picture's corner is.
    pub fn origin(self, pane: Rect) -> Pos2 {
        pane.center() - self.centre.to_vec2() * self.scale
    }
}

impl Lens {
    pub fn is_moved(&self) -> bool {
        self.0.is_some()
    }

    pub fn fit(&mut self) {
        self.0 = None;
    }

    pub fn set(&mut self, focus: Focus) {
        self.0 = Some(focus);
    }

    /// Takes this frame's drag and scroll. `scales` are that which fits and the largest.
    /// The left button pans only if it has nothing else to do.
    pub fn steer(
        &mut self,
        ui: &Ui,
        pane: &Response,
        size: Vec2,
        scales: (f32, f32),
        is_left_free: bool,
    ) -> Focus {
        let mut focus = self.0.unwrap_or(Focus { centre: (size / 2.0).to_pos2(), scale: scales.0 });
        if pane.dragged() && (is_left_free || !pane.dragged_by(PointerButton::Primary)) {
            focus.centre -= pane.drag_delta() / focus.scale;
            self.0 = Some(focus);
        }
        let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 200.0).exp());
        if let Some(pointer) = pane.hover_pos().filter(|_| zoom != 1.0) {
            let scale = (focus.scale * zoom).clamp(scales.0, scales.1.max(scales.0));
            focus.centre += (pointer - pane.rect.center()) * (1.0 / focus.scale - 1.0 / scale);
            focus.scale = scale;
            self.0 = (scale > scales.0).then_some(focus);
        }
        focus.centre = focus.centre.clamp(Pos2::ZERO, size.to_pos2());
        self.0 = self.0.map(|_| focus);
        focus
    }

    /// Pans just enough to keep a point of the picture away from the pane's edges.
    pub fn keep_in_sight(&mut self, point: Pos2, pane: Rect) {
        if let Some(focus) = &mut self.0 {
            let reach = pane.size() * 0.3 / focus.scale;
            focus.centre = focus.centre.clamp(point - reach, point + reach);
        }
    }
}
