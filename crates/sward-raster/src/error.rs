/// Why an image could not be read. The message does not name the file.
#[derive(Debug, thiserror::Error)]
#[error("{}", crate::printable(.0))]
pub struct RasterError(pub(crate) String);

impl RasterError {
    pub(crate) fn cut_off() -> Self {
        Self("the file is cut off".into())
    }

    pub(crate) fn damaged(format: &str, cause: impl std::fmt::Display) -> Self {
        Self(format!("the {format} is damaged or cut off: {cause}"))
    }
}

impl From<std::io::Error> for RasterError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::UnexpectedEof => Self::cut_off(),
            std::io::ErrorKind::NotFound => Self("there is no such file".into()),
            _ => Self(error.to_string()),
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, RasterError>;
