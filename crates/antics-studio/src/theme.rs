//! Paper and ink, by day and by night.

use antics_draw::color::{self, Rgb, brightness, mix};
use eframe::egui::{
    Color32, Context, CornerRadius, FontId, Shadow, Stroke, TextStyle, Theme, Ui, Visuals, vec2,
};

pub struct Palette {
    /// Under pictures and text, and under the controls round them.
    pub paper: Color32,
    pub chrome: Color32,
    pub ink: Color32,
    pub faint: Color32,
    /// For hairlines and empty bars.
    pub rule: Color32,
    /// Blue, vermilion and amber, which stay apart for the colour-blind. None is ever the only clue.
    pub accent: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub keyword: Color32,
    pub text: Color32,
    is_dark: bool,
}

pub const fn paint([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub const DAY: Palette = Palette {
    paper: paint([0xfc, 0xfa, 0xf3]),
    chrome: paint([0xf2, 0xed, 0xdf]),
    ink: paint(color::INK),
    faint: paint([0x66, 0x64, 0x60]),
    rule: paint(color::RULE),
    accent: paint([0x00, 0x66, 0xa6]),
    error: paint([0xb8, 0x38, 0x00]),
    warning: paint([0x8a, 0x60, 0x00]),
    keyword: paint([0x88, 0x22, 0x55]),
    text: paint([0x00, 0x70, 0x52]),
    is_dark: false,
};

const NIGHT: Palette = Palette {
    paper: paint([0x1c, 0x1e, 0x24]),
    chrome: paint([0x26, 0x28, 0x30]),
    ink: paint([0xe9, 0xe5, 0xd9]),
    faint: paint([0xa3, 0xa1, 0x9b]),
    rule: paint([0x3d, 0x40, 0x4b]),
    accent: paint([0x6c, 0xbc, 0xec]),
    error: paint([0xff, 0x8f, 0x5e]),
    warning: paint([0xe8, 0xb8, 0x4a]),
    keyword: paint([0xe0, 0x9c, 0xc4]),
    text: paint([0x6c, 0xcf, 0xab]),
    is_dark: true,
};

pub const CODE: FontId = FontId::monospace(12.0);
pub const SMALL: FontId = FontId::proportional(12.0);

pub fn of(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &NIGHT } else { &DAY }
}

fn rgb(color: Color32) -> Rgb {
    [color.r(), color.g(), color.b()]
}

impl Palette {
    /// A model's colour, moved towards the ink if it would be lost on the paper.
    pub fn state(&self, color: Rgb) -> Color32 {
        let gap = brightness(color).abs_diff(brightness(rgb(self.paper)));
        paint(mix(
            color,
            rgb(self.ink),
            if self.is_dark { 100_u8 } else { 70 }.saturating_sub(gap).saturating_mul(3) / 2,
        ))
    }

    /// So much of a colour on the paper, out of 255.
    pub fn wash(&self, color: Color32, strength: u8) -> Color32 {
        paint(mix(rgb(self.paper), rgb(color), strength))
    }

    fn visuals(&self) -> Visuals {
        let mut visuals = if self.is_dark { Visuals::dark() } else { Visuals::light() };
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (self.chrome, self.paper, self.paper);
        visuals.faint_bg_color = self.chrome;
        (visuals.hyperlink_color, visuals.error_fg_color, visuals.warn_fg_color) =
            (self.accent, self.error, self.warning);
        (visuals.weak_text_color, visuals.window_stroke) = (Some(self.faint), Stroke::new(1.0, self.rule));
        visuals.selection.bg_fill = self.wash(self.accent, 60);
        visuals.selection.stroke = Stroke::new(1.0, self.ink);
        visuals.slider_trailing_fill = true;
        // A blinking cursor would wake the window twice a second.
        visuals.text_cursor.blink = false;
        visuals.text_cursor.stroke.color = self.accent;
        visuals.popup_shadow =
            Shadow { offset: [0, 3], blur: 10, spread: 0, color: Color32::from_black_alpha(36) };
        visuals.window_shadow = visuals.popup_shadow;
        let widgets = &mut visuals.widgets;
        let all = [
            &mut widgets.noninteractive,
            &mut widgets.inactive,
            &mut widgets.hovered,
            &mut widgets.active,
            &mut widgets.open,
        ];
        for (widget, strength) in all.into_iter().zip([0, 0, 26, 48, 26]) {
            (widget.bg_fill, widget.weak_bg_fill) =
                (self.wash(self.ink, strength + 30), self.wash(self.ink, strength));
            (widget.fg_stroke.color, widget.bg_stroke) = (self.ink, Stroke::new(1.0, self.rule));
            (widget.corner_radius, widget.expansion) = (CornerRadius::same(4), 0.0);
        }
        visuals
    }
}

pub fn install(context: &Context) {
    context.options_mut(|options| options.fallback_theme = Theme::Light);
    context.set_visuals_of(Theme::Light, DAY.visuals());
    context.set_visuals_of(Theme::Dark, NIGHT.visuals());
    context.all_styles_mut(|style| {
        let body = FontId::proportional(13.5);
        style.text_styles.extend([
            (TextStyle::Small, SMALL),
            (TextStyle::Body, body.clone()),
            (TextStyle::Button, body),
            (TextStyle::Heading, FontId::proportional(17.0)),
            (TextStyle::Monospace, CODE),
        ]);
        (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(6.0, 4.0), vec2(8.0, 3.0));
        (style.spacing.interact_size.y, style.interaction.selectable_labels) = (22.0, false);
        style.spacing.scroll = eframe::egui::style::ScrollStyle::thin();
    });
}
