//! C's pointers. All that can be checked of one is checked here, and the rest is the promise at the top of the header: that
//! it points to as many values as its count says, which nothing else changes during the call.

use super::{Failure, Result, invalid, null};
use crate::SwardStatus;
use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::MaybeUninit;

/// `const T *` in the header.
#[repr(transparent)]
#[derive(Debug)]
pub struct In<T>(*const T);

/// `T *` in the header. What it points to need not be initialised.
#[repr(transparent)]
#[derive(Debug)]
pub struct Out<T>(*mut T);

/// A struct that the host fills in.
///
/// # Safety
/// It starts with a `u32`, which holds its size.
pub unsafe trait SizedStruct: Copy {
    const NAME: &str;
}

macro_rules! sized {
    ($name:ident) => {
        const _: () = assert!(std::mem::offset_of!($name, size) == 0);
        // SAFETY: the line above checks where the field is, and `SIZE` is what each struct's defaults put into it.
        unsafe impl $crate::boundary::SizedStruct for $name {
            const NAME: &str = stringify!($name);
        }
        impl $name {
            const SIZE: u32 = size_of::<Self>() as u32;
        }
    };
}
pub(crate) use sized;

fn check<T>(pointer: *const T, count: usize, name: &str) -> Result {
    if pointer.is_null() {
        Err(null(name))
    } else if !pointer.is_aligned() {
        Err(invalid(format_args!("`{name}` is not aligned to {} bytes", align_of::<T>())))
    } else if std::alloc::Layout::array::<T>(count).is_err() {
        Err(invalid(format_args!("`{name}` cannot have {count} values")))
    } else {
        Ok(())
    }
}

fn check_size<T: SizedStruct>(size: usize) -> Result {
    let (name, expected) = (T::NAME, size_of::<T>());
    if size == expected {
        return Ok(());
    }
    let message = format!(
        "the size of {name} is {expected}, but is given as {size}: start from its defaults, with this library's header"
    );
    Err(Failure::new(SwardStatus::SwardWrongSize, message))
}

impl<T> In<T> {
    /// `NULL`.
    pub const NULL: Self = Self(std::ptr::null());

    /// For a caller in Rust.
    ///
    /// # Safety
    /// The pointer, with the count that is passed beside it, must be what the header asks for.
    pub unsafe fn new(pointer: *const T) -> Self {
        Self(pointer)
    }

    /// For the host to read, and perhaps to pass back.
    pub(crate) fn lent(values: &[T]) -> Self {
        Self(values.as_ptr())
    }

    pub(crate) fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// An empty array may be null.
    pub(crate) fn slice(&self, count: usize, name: &str) -> Result<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        check(self.0, count, name)?;
        // SAFETY: it is checked, and the host promises the rest.
        Ok(unsafe { std::slice::from_raw_parts(self.0, count) })
    }

    pub(crate) fn get(&self, name: &str) -> Result<&T> {
        Ok(&self.slice(1, name)?[0])
    }
}

impl<T: SizedStruct> In<T> {
    /// Reads no more than the size until that is known to be right.
    pub(crate) fn sized(self, name: &str) -> Result<T> {
        check(self.0, 1, name)?;
        check_size::<T>(*In(self.0.cast::<u32>()).get(name)? as usize)?;
        self.get(name).copied()
    }

    pub(crate) fn each_sized(self, count: usize, name: &str) -> Result<Vec<T>> {
        (0..count).map(|index| Self(self.0.wrapping_add(index)).sized(name)).collect()
    }
}

impl In<c_char> {
    pub(crate) fn text(&self, name: &str) -> Result<&str> {
        check(self.0, 1, name)?;
        // SAFETY: it is not null, and the host promises a zero at its end.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map_err(|error| invalid(format_args!("`{name}` is not UTF-8: {error}")))
    }
}

impl In<In<c_char>> {
    pub(crate) fn texts(&self, count: usize, name: &str) -> Result<Vec<String>> {
        self.slice(count, name)?.iter().map(|text| text.text(name).map(str::to_owned)).collect()
    }
}

impl In<c_void> {
    /// The values that lie `stride` bytes apart, at any alignment, by their index.
    pub(crate) fn strided<T: bytemuck::Pod>(
        self,
        count: usize,
        stride: usize,
        name: &str,
    ) -> Result<impl Fn(usize) -> T> {
        if stride < size_of::<T>() {
            return Err(invalid(format_args!(
                "the stride of `{name}` is {stride}, but must be at least {}",
                size_of::<T>()
            )));
        }
        if count > 0 {
            check(self.0.cast::<u8>(), count.saturating_mul(stride), name)?;
        }
        Ok(move |index: usize| {
            assert!(index < count);
            // SAFETY: the index is among those that the host promises, and any bytes are a `T`.
            unsafe { self.0.byte_add(index * stride).cast::<T>().read_unaligned() }
        })
    }
}

impl<T> Out<T> {
    /// `NULL`.
    pub const NULL: Self = Self(std::ptr::null_mut());

    /// For a caller in Rust.
    ///
    /// # Safety
    /// The pointer, with the capacity that is passed beside it, must be what the header asks for.
    pub unsafe fn new(pointer: *mut T) -> Self {
        Self(pointer)
    }

    /// Room for none may be null.
    pub(crate) fn slots<'a>(self, capacity: usize, name: &str) -> Result<&'a mut [MaybeUninit<T>]> {
        if capacity == 0 {
            return Ok(&mut []);
        }
        check(self.0, capacity, name)?;
        // SAFETY: it is checked, and the host promises the rest for the length of the call, which no caller outlasts.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.0.cast(), capacity) })
    }

    /// Take it before the work, so that a null pointer changes nothing.
    pub(crate) fn slot<'a>(self, name: &str) -> Result<&'a mut MaybeUninit<T>> {
        Ok(&mut self.slots(1, name)?[0])
    }

    /// Writes what the host finds there if the call fails.
    pub(crate) fn preset<'a>(self, value: T, name: &str) -> Result<&'a mut T> {
        Ok(self.slot(name)?.write(value))
    }

    /// For an answer that the host need not ask for.
    pub(crate) fn optional<'a>(self, name: &str) -> Result<Option<&'a mut MaybeUninit<T>>> {
        (!self.0.is_null()).then(|| self.slot(name)).transpose()
    }

    pub(crate) fn buffer<'a>(
        self,
        capacity: usize,
        count: Out<usize>,
        name: &'static str,
    ) -> Result<Buffer<'a, T>> {
        let count = count.preset(0, "count")?;
        Ok(Buffer { slots: self.slots(capacity, name)?, length: 0, count, name })
    }
}

impl<T: SizedStruct> Out<T> {
    /// `size` is that of the host's struct, whose own field may not be set yet.
    pub(crate) fn fill(self, size: usize, name: &str, value: impl FnOnce() -> Result<T>) -> Result {
        check(self.0, 1, name)?;
        check_size::<T>(size)?;
        self.slot(name)?.write(value()?);
        Ok(())
    }
}

/// The host's array for an answer of any length. It takes what fits, and counts all.
pub struct Buffer<'a, T> {
    slots: &'a mut [MaybeUninit<T>],
    length: usize,
    count: &'a mut usize,
    name: &'static str,
}

impl<T> Buffer<'_, T> {
    #[inline]
    pub fn push(&mut self, value: T) {
        if let Some(slot) = self.slots.get_mut(self.length) {
            slot.write(value);
        }
        self.length += 1;
    }

    pub fn finish_with(mut self, values: impl IntoIterator<Item = T>) -> Result {
        values.into_iter().for_each(|value| self.push(value));
        self.finish()
    }

    pub fn finish(self) -> Result {
        let Self { slots, length, count, name } = self;
        *count = length;
        if length <= slots.len() {
            return Ok(());
        }
        let message = format!("`{name}` has room for {}, but needs it for {length}", slots.len());
        Err(Failure::new(SwardStatus::SwardShortBuffer, message))
    }
}

/// The `void *` that goes back to a host's callback.
#[derive(Clone, Copy)]
pub struct UserData(*mut c_void);

// SAFETY: sward never follows it, and the header says on which threads each callback may be called.
unsafe impl Send for UserData {}
// SAFETY: as above.
unsafe impl Sync for UserData {}

impl UserData {
    pub fn new(pointer: *mut c_void) -> Self {
        Self(pointer)
    }

    pub fn get(self) -> *mut c_void {
        self.0
    }
}

/// A zero inside the text, which TOML allows in a name, is spelled out.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

impl<T> Clone for In<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for In<T> {}

impl<T> Clone for Out<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Out<T> {}
