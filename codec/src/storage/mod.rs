//! Archives, the gateway and the project overlay.
