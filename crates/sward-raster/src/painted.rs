//! Finds the channels of an image that an artist has painted.

use crate::{Channel, Raster, Result, WeightRequest, read_weights};

/// The names of the channels that are worth a layer each. It decodes the file.
///
/// The list is empty for a grey image, which is one layer and needs no channel named.
#[doc(hidden)]
pub fn painted_channels(raster: &Raster) -> Result<Vec<String>> {
    let header = &raster.header;
    let requests: Vec<WeightRequest> = (1..=header.channels.len())
        .map(|band| WeightRequest { channel: Some(Channel::Band(band)), ..WeightRequest::default() })
        .collect();
    let planes = read_weights(raster, &requests).map_err(|(_, error)| error)?;
    let values = |channel: usize| planes[channel].plane.values();
    let grey = header.choose(None).ok();
    let grey = grey.filter(|grey| grey.channels().all(|other| values(other) == values(grey.channel)));

    // An opaque alpha or an empty channel holds nothing, and a grey image's green and blue hold nothing new.
    let is_used = |&channel: &usize| {
        let blank = if Some(channel) == header.find("a") { values(channel)[0] } else { 0 };
        let is_copy = grey.as_ref().is_some_and(|grey| grey.equal_if_grey.contains(&channel));
        !is_copy && values(channel).iter().any(|&value| value != blank)
    };
    let varies = |&channel: &usize| values(channel).iter().any(|&value| value != values(channel)[0]);
    let mut used: Vec<usize> = (0..planes.len()).filter(is_used).collect();
    if used.iter().any(varies) {
        used.retain(varies);
    }
    if grey.is_some_and(|grey| used.iter().all(|&channel| channel == grey.channel)) {
        return Ok(Vec::new());
    }
    if used.is_empty() {
        used.push(0);
    }
    Ok(used.into_iter().map(|channel| header.channels[channel].clone()).collect())
}
