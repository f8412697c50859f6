//! The sections that are a count and then their records.

use super::prelude::record;
use super::*;

macro_rules! lists {
    ($($(#[doc = $doc:literal])* $section:ident of $record:ident $(version $version:literal)?;)*) => {$(
        $(#[doc = $doc])*
        #[record]
        pub struct $section {
            /// In file order.
            $(#[with($version)])?
            records: Vec<$record>,
        }
    )*};
}

lists! {
    /// `[Lights]`.
    Lights of Light;
    /// `[FOModels_v4]`.
    FoModels of FoModel;
    /// `[Models_v3]`.
    Models of Model;
    /// `[DynamicModels]`.
    DynamicModels of DynamicModel;
    /// `[Triggers]`.
    Triggers of Trigger;
    /// `[3DSamples_v2]`.
    Samples3d of Sample3d;
    /// `[2DSamples_v2]`.
    Samples2d of Sample2d;
    /// `[Effects]`, which the real scene lacks.
    Effects of Effect version 1;
    /// `[Effects_v2]`.
    EffectsV2 of Effect version 2;
    /// `[Scene]`.
    Labels of Label;
    /// `[VertexModifiers]`.
    VertexModifiers of VertexModifier;
    /// `[Behaviours]`.
    Behaviours of Behaviour;
    /// `[TextureProperties]`.
    TextureProperties of TextureProperty;
}
