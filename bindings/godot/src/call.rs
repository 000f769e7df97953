//! Calls a script, and learns whether it could take the arguments. `Callable.callv` keeps that to itself.

use godot::prelude::*;
use godot::sys;

use crate::output::{Mistake, Outcome};

fn type_name(ordinal: i32) -> String {
    godot::global::type_string(ordinal.into()).to_string()
}

pub fn call(callable: &Callable, args: &[Variant]) -> Outcome<Variant> {
    let (mut callee, method) = (callable.to_variant(), StringName::from("call"));
    let pointers: Vec<_> = args.iter().map(Variant::var_sys).collect();
    let (mut returned, mut outcome) = (Variant::nil(), sys::default_call_error());
    // SAFETY: Each pointer is to a live value that outlasts the call. Godot writes over `returned` without dropping it,
    // and null owns nothing. `Variant::call` does the same, but panics at a wrong argument.
    unsafe {
        sys::interface_fn!(variant_call)(
            callee.var_sys_mut(),
            method.string_sys(),
            pointers.as_ptr(),
            pointers.len() as i64,
            returned.var_sys_mut().cast(),
            &raw mut outcome,
        );
    }
    let cause = match outcome.error {
        sys::GDEXTENSION_CALL_OK => return Ok(returned),
        sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS => "it has too few parameters".into(),
        sys::GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS => "it has too many parameters".into(),
        sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT => {
            let is_array = |arg: &Variant| arg.get_type() == VariantType::ARRAY;
            let wanted = match args.get(outcome.argument as usize).is_some_and(is_array) {
                true if outcome.expected == VariantType::ARRAY.ord() => "a typed Array".into(),
                _ => format!("of type {}", type_name(outcome.expected)),
            };
            format!("its parameter {} is {wanted}", outcome.argument + 1)
        }
        _ => "it is not there".into(),
    };
    let types: Vec<_> = args.iter().map(|arg| type_name(arg.get_type().ord())).collect();
    Err(Mistake(format!("cannot call {callable} with ({}): {cause}", types.join(", "))))
}
