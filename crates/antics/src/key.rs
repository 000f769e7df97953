//! The two ways to name a variable: by text, or by a key that has been resolved once.

use std::fmt;
use std::marker::PhantomData;

use antics_compile::program::MachineId;

use self::sealed::Named;
use crate::handles::Stamp;
use crate::{Error, ErrorKind, FromValue, Model, Result, names};

/// A variable that [`Model::key`] has found, and whose type it has checked. With it, a number, bool, cell,
/// vector or handle is set and read with no look-up of a name and no allocation. It goes on working in a sim
/// that is [reloaded](crate::Sim::reload).
///
/// ```
#[doc = crate::model::with_a_guard!()]
/// let player_at: antics::Key<[f32; 2]> = model.key("Guard", "player_at")?;
/// for guard in sim.agents("Guard")? {
///     sim.set(guard, player_at, [8.0, 2.5])?;
/// }
/// assert_eq!(sim.get(guard, player_at)?, [8.0, 2.5]);
/// # antics::Result::Ok(())
/// ```
pub struct Key<T> {
    place: Place,
    value: PhantomData<fn() -> T>,
}

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub(crate) model: Stamp,
    pub(crate) machine: MachineId,
    pub(crate) variable: usize,
}

impl<T: FromValue> Key<T> {
    pub(crate) fn new(model: &Model, machine: &str, name: &str) -> Result<Key<T>> {
        let machine = names::machine(&model.program, machine)?;
        let variable = names::variable(&model.program, machine, name, None)?;
        check::<T>(model, &model.program.machine(machine).variables[variable])?;
        Ok(Key { place: Place { model: model.stamp, machine, variable }, value: PhantomData })
    }
}

/// Whether a `T` can hold every value of the variable.
pub fn check<T: FromValue>(model: &Model, variable: &antics_compile::program::Variable) -> Result<()> {
    if T::holds(&variable.ty) { Ok(()) } else { Err(mismatch::<T>(model, variable)) }
}

#[cold]
pub fn mismatch<T>(model: &Model, variable: &antics_compile::program::Variable) -> Error {
    let (ty, wanted) = (model.program.type_name(&variable.ty), std::any::type_name::<T>());
    Error::new(ErrorKind::Invalid, format!("`{}` has the type `{ty}`, which is no `{wanted}`", variable.name))
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> fmt::Debug for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Key").field(&self.place).finish()
    }
}

/// What names a variable whose values are `T`s: text, or a [`Key`]. Only this crate can implement it.
///
/// ```
#[doc = crate::model::with_a_guard!()]
/// let hp = model.key::<i32>("Guard", "hp")?;
/// assert_eq!(sim.get::<i32>(guard, "hp")?, sim.get(guard, hp)?);
/// # antics::Result::Ok(())
/// ```
pub trait Variable<T>: sealed::Sealed {}

impl<T> Variable<T> for Key<T> {}
impl<T> Variable<T> for &str {}
impl<T> Variable<T> for &String {}

pub mod sealed {
    pub enum Named<'a> {
        Text(&'a str),
        Key(super::Place),
    }

    pub trait Sealed {
        fn named(&self) -> Named<'_>;
    }
}

impl<T> sealed::Sealed for Key<T> {
    fn named(&self) -> Named<'_> {
        Named::Key(self.place)
    }
}

impl sealed::Sealed for &str {
    fn named(&self) -> Named<'_> {
        Named::Text(self)
    }
}

impl sealed::Sealed for &String {
    fn named(&self) -> Named<'_> {
        Named::Text(self)
    }
}
