//! The record declaration macro behind worldcodec.
