//! The arithmetic that the fits are written in.

use std::ops::{Add, Div, Mul, Sub};

use crate::applesoft::Real;

/// A number, or several side by side in SIMD lanes.
///
/// Applesoft rounds an operator's left operand but not its right one, so `a * b` and `b * a` can
/// differ in the last bit. Code that is generic over this trait therefore follows its BASIC listing
/// operand for operand, and calls [`stored`](Self::stored) wherever the listing assigns.
pub trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// What one lane holds.
    type Scalar: Scalar;
    /// The outcome of a comparison in each lane.
    type Mask: Copy;

    /// `value` in every lane. `self` only lends its SIMD token, which proves the CPU's features.
    fn splat(self, value: Self::Scalar) -> Self;

    /// The value that a variable holds once this is assigned to it.
    #[inline(always)]
    fn stored(self) -> Self {
        self
    }

    /// The square root.
    fn sqrt(self) -> Self;

    /// Where `self >= other`.
    fn at_least(self, other: Self) -> Self::Mask;

    /// `chosen` where the mask is set, and `otherwise` elsewhere.
    fn select(mask: Self::Mask, chosen: Self, otherwise: Self) -> Self;

    /// A whole number in every lane.
    #[inline(always)]
    fn whole(self, value: usize) -> Self {
        self.splat(Self::Scalar::from_count(value))
    }
}

/// A single number.
pub trait Scalar: Number<Scalar = Self, Mask = bool> {
    /// A count, exactly.
    fn from_count(count: usize) -> Self;

    /// The value that a variable holds when a listing gives it this decimal constant.
    fn from_constant(value: f64) -> Self;

    /// The nearest `f64`.
    fn to_f64(self) -> f64;

    /// The natural logarithm.
    fn ln(self) -> Self;
}

impl Number for f64 {
    type Scalar = f64;
    type Mask = bool;

    #[inline(always)]
    fn splat(self, value: f64) -> f64 {
        value
    }

    #[inline(always)]
    fn sqrt(self) -> f64 {
        f64::sqrt(self)
    }

    #[inline(always)]
    fn at_least(self, other: f64) -> bool {
        self >= other
    }

    #[inline(always)]
    fn select(mask: bool, chosen: f64, otherwise: f64) -> f64 {
        if mask { chosen } else { otherwise }
    }
}

impl Scalar for f64 {
    #[inline(always)]
    fn from_count(count: usize) -> f64 {
        count as f64
    }

    #[inline(always)]
    fn from_constant(value: f64) -> f64 {
        value
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self
    }

    #[inline(always)]
    fn ln(self) -> f64 {
        f64::ln(self)
    }
}

impl Number for Real {
    type Scalar = Real;
    type Mask = bool;

    #[inline(always)]
    fn splat(self, value: Real) -> Real {
        value
    }

    #[inline(always)]
    fn stored(self) -> Real {
        self.rounded()
    }

    fn sqrt(self) -> Real {
        Real::sqrt(self)
    }

    #[inline(always)]
    fn at_least(self, other: Real) -> bool {
        self.compare(other).is_ok_and(|order| order.is_ge())
    }

    #[inline(always)]
    fn select(mask: bool, chosen: Real, otherwise: Real) -> Real {
        if mask { chosen } else { otherwise }
    }
}

impl Scalar for Real {
    #[inline(always)]
    fn from_count(count: usize) -> Real {
        i32::try_from(count).map_or_else(|_| Real::from_constant(count as f64), Real::from)
    }

    fn from_constant(value: f64) -> Real {
        Real::parse(&Real::literal(value)).rounded()
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        Real::to_f64(self)
    }

    fn ln(self) -> Real {
        Real::ln(self)
    }
}
