//! Pixels against closed forms, and against the same scene drawn another way.

use std::sync::Arc;

use glam::{DVec2, Mat4, Vec4};
use sward_mesh::{Builtin, Material, Mesh, Texture};
use sward_render::{DrawList, GroundMaps, RenderError, Renderer, Shadows, Target, wgpu};
use sward_runtime::{Batch, Region};
use wgpu::util::DeviceExt;

use crate::support::*;

#[test]
fn a_cut_out_card_lands_where_it_should_with_its_texture_light_and_fog() {
    let Some(gpu) = gpu() else { return };
    // Red at the top left, green at the top right, and nothing in the lower half.
    let texel = |index: u32| match (index % 64 < 32, index / 64 < 32) {
        (true, true) => [255, 0, 0, 255],
        (false, true) => [0, 255, 0, 255],
        _ => [0; 4],
    };
    let mut material = Material::new("card");
    material.texture = Some(Arc::new(Texture::new(64, 64, (0..4096).flat_map(texel).collect()).unwrap()));
    (material.alpha_cutoff, material.base_color) = (Some(0.5), [0.8, 0.4, 1.0, 1.0]);
    let (batches, [x, _, z]) = sparse(None);
    let mut host = plain_host(&gpu, card(0.0, material), &batches);
    let camera = from_above([x, 50.0, z], 2.0);

    let picture = host.draw(&camera);
    for (column, row, pixel) in picture.enumerate_pixels() {
        let [x, z] = [column, row].map(|pixel| pixel_metres(pixel, 2.0));
        assert_eq!(pixel[3] > 0, x.abs() < 1.0 && (-1.0..0.0).contains(&z), "at {x}, {z}");
    }
    assert_color(picture[(48, 48)], [0.8 * 0.65, 0.0, 0.0]);
    assert_color(picture[(80, 48)], [0.0, 0.4 * 0.65, 0.0]);

    (host.environment.fog_color, host.environment.fog_density) = ([0.0, 0.0, 0.6], 2_f32.ln() / 50.0);
    assert_color(host.draw(&camera)[(48, 48)], [0.8 * 0.65 / 2.0, 0.0, 0.6 / 2.0]);
}

#[test]
fn a_plant_shrinks_to_nothing_as_the_eye_draws_back() {
    let Some(gpu) = gpu() else { return };
    let (batches, [x, _, z]) = sparse(Some([30.0, 50.0]));
    let mut host = plain_host(&gpu, card(0.0, Material::default()), &batches);
    let widths: Vec<f64> = (0..=56)
        .map(|step| {
            (covered(&host.draw(&from_above([x, 22.0 + f64::from(step) / 2.0, z], 2.0))) as f64).sqrt()
        })
        .collect();
    assert_eq!((widths[0], widths[56]), (64.0, 0.0));
    // It takes 5 m to go, so each half metre takes a tenth of its 64 pixels.
    assert!(widths.windows(2).all(|pair| (0.0..=8.0).contains(&(pair[0] - pair[1]))), "{widths:?}");
}

#[test]
fn wind_moves_tops_downwind_within_its_bound_and_leaves_roots() {
    let Some(gpu) = gpu() else { return };
    let (batches, [x, _, z]) = sparse(None);
    let middles = |y: f32| -> Vec<DVec2> {
        let mut host = plain_host(&gpu, card(y, Material::default()), &batches);
        host.environment.wind = [0.75, 0.0];
        let middle = |time| {
            host.environment.time = f64::from(time) * 0.4;
            let picture = host.draw(&from_above([x, 5.0, z], 2.0));
            let pixels = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
            let sum: DVec2 =
                pixels.map(|(x, y, _)| DVec2::new(pixel_metres(x, 2.0), pixel_metres(y, 2.0))).sum();
            sum / covered(&picture) as f64
        };
        (0..12).map(middle).collect()
    };
    assert!(middles(0.0).iter().all(|middle| middle.length() < 1e-9));
    let tops = middles(2.0);
    assert!(tops.iter().all(|top| (0.0..=0.75).contains(&top.x) && top.y.abs() < 1e-9), "{tops:?}");
    assert!(tops.iter().any(|top| (top.x - tops[0].x).abs() > 0.1), "{tops:?}");
}

#[test]
fn a_card_under_another_gets_only_skylight() {
    let Some(gpu) = gpu() else { return };
    let (batches, [x, _, z]) = sparse(None);
    let mut host = plain_host(&gpu, card(3.0, Material::default()), &batches);
    let maps = attachment(&gpu, target().depth, 1, 2);
    let layer = maps.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        array_layer_count: Some(1),
        ..Default::default()
    });
    // The sun's map is drawn from a metre to the side, which moves the shadow onto half of the lower card.
    let sun = from_above([x + 1.0, 5.0, z], 4.0);
    let mut list = DrawList::new(&host.renderer, &Target::depth_only(maps.format())).unwrap();
    list.prepare(&host.renderer, &sun, &host.environment);
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let descriptor = wgpu::RenderPassDescriptor {
        depth_stencil_attachment: Some(cleared(&layer, 1.0)),
        ..Default::default()
    };
    list.draw(&mut encoder.begin_render_pass(&descriptor));
    gpu.queue().submit([encoder.finish()]);

    host.renderer.set_meshes("plant", &[card(0.0, Material::default())]).unwrap();
    host.environment.shadows =
        Some(Shadows::new(&maps.create_view(&Default::default()), &[sun.view_projection]).unwrap());
    let picture = host.draw(&from_above([x, 5.0, z], 2.0));
    assert_color(picture[(48, 64)], [0.25; 3]);
    assert_color(picture[(80, 64)], [0.65; 3]);
}

#[test]
fn a_plant_takes_its_share_of_the_colour_of_the_ground_under_its_root() {
    let Some(gpu) = gpu() else { return };
    let mut variety = variety(Builtin::Tree, 1.0, None);
    variety.ground_tint = 0.25;
    let (batches, root) = alone(variety);
    let mut material = Material::default();
    material.base_color = [0.0, 0.8, 0.0, 1.0];
    let mut host = plain_host(&gpu, card(0.5, material), &batches).on_gpu();
    let camera = from_above([root.x + 0.1, 5.0, root.z], 2.0);
    assert_color(host.draw(&camera)[(64, 64)], [0.0, 0.8 * 0.65, 0.0]);

    // The fine map is red, and the coarse one blue.
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers: 2 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texels = [255, 0, 0, 255, 0, 0, 255, 255];
    let maps = gpu.device().create_texture_with_data(gpu.queue(), &descriptor, Default::default(), &texels);
    for (fine_from, expected) in [(-5.0, [0.25, 0.6, 0.0]), (2.0, [0.0, 0.6, 0.25])] {
        let areas = [Region::new([fine_from; 2], [5.0; 2]), Region::new([-50.0; 2], [50.0; 2])];
        host.environment.ground =
            Some(GroundMaps::new(&maps.create_view(&Default::default()), &areas).unwrap());
        assert_color(host.draw(&camera)[(64, 64)], expected.map(|channel| channel * 0.65));
    }
}

fn meadow(middle: [f64; 3]) -> Vec<Batch> {
    bake(&world(middle, 12, variety(Builtin::Tuft, 3.0, Some([8.0, 12.0]))))
}

#[test]
fn any_kind_of_pass_gives_the_same_picture() {
    let Some(gpu) = gpu() else { return };
    let (batches, meshes) = (meadow([0.0; 3]), lods(Builtin::Shrub));
    let camera = camera([0.3, 3.0, 0.2], [1.0, -0.6, 0.2]);
    let usual = Host::new(&gpu, target(), &meshes, &batches).draw(&camera);
    assert!(covered(&usual) > 5000);

    let mut other = Target::new(wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Depth24PlusStencil8);
    (other.reversed_z, other.encode_srgb) = (true, true);
    let mut reversed = camera;
    let flip = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, Vec4::Z + Vec4::W);
    reversed.view_projection = (flip * Mat4::from_cols_array_2d(&camera.view_projection)).to_cols_array_2d();
    let mut picture = Host::new(&gpu, other, &meshes, &batches).draw(&reversed);
    picture.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
    assert!(differing(&usual, &picture, 2).len() < 30);

    let picture = Host::new(&gpu, multisampled(), &meshes, &batches).draw(&camera);
    assert!(differing(&usual, &picture, 48).len() < covered(&usual) / 10);
}

#[test]
fn a_meadow_ten_thousand_kilometres_out_looks_the_same() {
    let Some(gpu) = gpu() else { return };
    let [near, far] = [[0.0; 3], [1e7 + 0.37, 8000.0, -1e7]].map(|middle| {
        let mut host = Host::new(&gpu, target(), &lods(Builtin::Tuft), &meadow(middle));
        host.environment.wind = [0.0; 2];
        host.draw(&camera([middle[0] + 0.3, middle[1] + 1.0, middle[2] + 0.2], [1.0, -0.5, 0.2]))
    });
    assert!(covered(&near) > 1000 && differing(&near, &far, 2).len() < 20);
}

#[test]
fn unusable_targets_and_meshes_are_refused_by_name() {
    let Some(gpu) = gpu() else { return };
    let mut renderer = Renderer::new(gpu.device(), gpu.queue());
    let refusal = |target| DrawList::new(&renderer, &target).err().unwrap().to_string();
    let swapped = Target::new(target().depth, wgpu::TextureFormat::Rgba8Unorm);
    assert_eq!(refusal(swapped), "depth is Rgba8Unorm, but must be a depth format");
    let mut odd = target();
    odd.samples = 3;
    assert_eq!(refusal(odd), "samples is 3, but must be 1, 2, 4, 8 or 16");
    assert!(matches!(renderer.set_meshes("plant", &[] as &[Mesh]), Err(RenderError::Setting { .. })));
}
