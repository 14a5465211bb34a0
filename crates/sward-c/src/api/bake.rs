//! Baking

use super::runtime_settings::executor;
use crate::boundary::{In, Out, Result, UserData, guard, null, sized};
use crate::state::Varieties;
use crate::{SwardBatch, SwardRegion, SwardSpawn, SwardStatus, SwardVariety, SwardWorld, state};
use std::ffi::c_void;
use sward_runtime::BakeSettings;

/// How to bake. Only the region and the varieties change the result.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardBakeSettings {
    /// The size of this struct.
    pub size: u32,
    /// The default, 0, is one for each core. With 1, the calling thread does the work.
    pub thread_count: u32,
    /// The default, null, is the whole terrain. Regions that tile it give exactly the plants of one whole bake.
    pub region: In<SwardRegion>,
    /// The varieties to grow. They still keep clear of those that are left out.
    pub varieties: In<SwardVariety>,
    /// The length of `varieties`. The default, 0, stands for all.
    pub variety_count: usize,
    /// If set, the host's job system builds, and no thread is started.
    pub spawn: SwardSpawn,
    /// Passed to `spawn`.
    pub user: *mut c_void,
}
sized!(SwardBakeSettings);

/// Takes one batch of a bake, on the thread that bakes, and returns whether to go on. The batch is valid until it returns.
pub type SwardTakeBatch = Option<unsafe extern "C" fn(user: *mut c_void, batch: *const SwardBatch) -> bool>;

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn sward_bake_settings_init(settings: Out<SwardBakeSettings>, size: usize) -> SwardStatus {
    let defaults = SwardBakeSettings {
        size: SwardBakeSettings::SIZE,
        thread_count: 0,
        region: In::NULL,
        varieties: In::NULL,
        variety_count: 0,
        spawn: None,
        user: std::ptr::null_mut(),
    };
    guard(|| settings.fill(size, "settings", || Ok(defaults)))
}

/// Grows every plant at full quality, whatever the cull distances, always in the same order. A pending tile ends it.
/// Ticks and edits wait until it returns. `take` cannot use a world, so ask for the varieties' names and meshes first.
#[unsafe(no_mangle)]
pub extern "C" fn sward_bake(
    world: SwardWorld,
    settings: In<SwardBakeSettings>,
    take: SwardTakeBatch,
    user: *mut c_void,
) -> SwardStatus {
    let user = UserData::new(user);
    guard(|| {
        let given = settings.sized("settings")?;
        let take = take.ok_or_else(|| null("take"))?;
        state::read(world, |state| {
            for batch in state.stage.world().bake(&given.convert(&state.varieties)?)? {
                let batch = batch?;
                // SAFETY: the host promises that its callback and its data last for the call.
                if !unsafe { take(user.get(), &SwardBatch::new(&batch, &state.varieties)) } {
                    break;
                }
            }
            Ok(())
        })
    })
}

impl SwardBakeSettings {
    fn convert(&self, varieties: &Varieties) -> Result<BakeSettings> {
        let mut settings = BakeSettings::default();
        settings.threads = self.thread_count as usize;
        if !self.region.is_null() {
            settings.region = Some((*self.region.get("region")?).into());
        }
        if self.variety_count > 0 {
            settings = settings.with_varieties(varieties.names(self.varieties, self.variety_count)?);
        }
        if let Some(spawn) = self.spawn {
            settings = settings.with_executor(executor(spawn, self.user));
        }
        Ok(settings)
    }
}
