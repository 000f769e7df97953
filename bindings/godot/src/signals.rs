//! Emits signals so that a listener may free the emitter.
//!
//! Godot's own `emit_signal` writes to the emitter after each listener, so it is unsafe if one has freed it.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::call::call;
use crate::output::{self, Mistake};

pub fn is_heard(from: InstanceId, signal: &str) -> bool {
    Gd::<Object>::try_from_instance_id(from).is_ok_and(|it| !it.get_signal_connection_list(signal).is_empty())
}

/// Gives whether any listener took it.
pub fn emit(from: InstanceId, signal: &str, args: &[Variant]) -> bool {
    let emitter = || Gd::<Object>::try_from_instance_id(from).ok().filter(|it| !it.is_blocking_signals());
    let Some(connections) = emitter().map(|emitter| emitter.get_signal_connection_list(signal)) else {
        return false;
    };
    let mut is_taken = false;
    for connection in connections.iter_shared() {
        let (callable, flags) =
            (connection.at("callable").to::<Callable>(), connection.at("flags").to::<i64>() as u64);
        let Some(mut emitter) = emitter() else { break };
        if !callable.is_valid() || !emitter.is_connected(signal, &callable) {
            continue;
        }
        if flags & ConnectFlags::ONE_SHOT.ord() != 0 {
            emitter.disconnect(signal, &callable);
        }
        if flags & ConnectFlags::DEFERRED.ord() != 0 {
            callable.call_deferred(args);
        } else if let Err(Mistake(text)) = call(&callable, args) {
            output::error(format!("the signal `{signal}` {text}"));
            continue;
        }
        is_taken = true;
    }
    is_taken
}
