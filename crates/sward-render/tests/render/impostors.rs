//! An impostor against its mesh.

use glam::{DVec2, DVec3, Vec3};
use image::RgbaImage;
use sward_mesh::{Builtin, Impostor, Material, Mesh, Part, Vertex, srgb_to_linear};
use sward_render::{Camera, GpuDrawList, RenderError, Shadows, Target, wgpu};
use sward_runtime::{Gpu, Scale};

use crate::support::*;

/// A leaning plant of uneven scale, as a mesh and as an impostor, and the middle and the radius of a ball around it.
fn twins(gpu: &Gpu, plant: Builtin) -> ([Host; 2], DVec3, f64) {
    twins_of(gpu, &plant.mesh(0))
}

fn twins_of(gpu: &Gpu, mesh: &Mesh) -> ([Host; 2], DVec3, f64) {
    let mut variety = variety(Builtin::Tuft, 1.0, None).with_bounds(mesh.bounds());
    variety.placement.scale = Scale::Upright { xz: [0.9; 2], y: [1.2; 2] };
    variety.placement.random_tilt = 15.0;
    let (batches, root) = alone(variety.clone());
    let [min, max] = batches[0].instances()[0].bounds(mesh.bounds()).map(Vec3::from);
    let middle = root + (min.midpoint(max) - Vec3::from(batches[0].instances()[0].position)).as_dvec3();
    variety.impostor = Some(0.0);
    let hosts = [batches, alone(variety).0].map(|batches| {
        let mut host = Host::new(gpu, multisampled(), std::slice::from_ref(mesh), &batches).on_gpu();
        (host.environment.fog_density, host.environment.wind) = (0.0, [0.0; 2]);
        host
    });
    (hosts, middle, f64::from((max - min).max_element()) * 0.6)
}

/// What a picture of a plant over transparent black comes to.
#[derive(Debug)]
struct Likeness {
    area: f64,
    /// In pixels.
    middle: DVec2,
    /// How far the area lies from the middle, across and up.
    spread: DVec2,
    color: DVec3,
}

impl Likeness {
    fn of(pictures: &[RgbaImage]) -> Self {
        let pixels =
            || pictures.iter().flat_map(RgbaImage::enumerate_pixels).filter(|(.., pixel)| pixel[3] > 0);
        let places =
            || pixels().map(|(x, y, pixel)| (DVec2::new(x.into(), y.into()), f64::from(pixel[3]) / 255.0));
        let area: f64 = places().map(|(_, alpha)| alpha).sum();
        let middle = places().map(|(at, alpha)| at * alpha).sum::<DVec2>() / area;
        let spread = places().map(|(at, alpha)| (at - middle).powf(2.0) * alpha).sum::<DVec2>() / area;
        let linear = |byte: u8| f64::from(srgb_to_linear(f32::from(byte) / 255.0));
        let color = pixels().map(|(.., pixel)| DVec3::from([0, 1, 2].map(|channel| linear(pixel[channel]))));
        Self { area, middle, spread: spread.powf(0.5), color: color.sum::<DVec3>() / area }
    }

    /// The largest share by which its outline or its colour is off.
    fn error(&self, mesh: &Self) -> f64 {
        let errors = [
            (self.area / mesh.area - 1.0).abs(),
            (self.spread / mesh.spread - 1.0).abs().max_element(),
            self.middle.distance(mesh.middle) / mesh.spread.length(),
            (self.color / mesh.color - 1.0).abs().max_element(),
        ];
        errors.into_iter().fold(0.0, f64::max)
    }
}

/// Spread evenly over the sphere, from straight above to straight below.
fn directions(count: u32) -> impl Iterator<Item = DVec3> {
    (0..count).map(move |index| {
        let y = 1.0 - 2.0 * f64::from(index) / f64::from(count - 1);
        let around = DVec2::from_angle(f64::from(index) * 2.399_963) * (1.0 - y * y).sqrt();
        DVec3::new(around.x, y, around.y)
    })
}

fn assert_alike(hosts: &mut [Host; 2], cameras: &[Camera], what: impl std::fmt::Debug) {
    let [mesh, impostor] = hosts
        .each_mut()
        .map(|host| Likeness::of(&cameras.iter().map(|camera| host.draw(camera)).collect::<Vec<_>>()));
    println!("{what:?} is off by {:.3}", impostor.error(&mesh));
    assert!(mesh.area > 50.0 && impostor.error(&mesh) < 0.1, "{what:?}: {impostor:?} is not {mesh:?}");
}

#[test]
fn from_every_side_an_impostor_has_the_outline_and_the_colour_of_its_mesh() {
    let Some(gpu) = gpu() else { return };
    for plant in [Builtin::Flower, Builtin::Tuft, Builtin::Shrub, Builtin::Tree] {
        let (mut hosts, middle, radius) = twins(&gpu, plant);
        for to_eye in directions(17) {
            assert_alike(&mut hosts, &[from_afar(middle, to_eye, 100.0, radius)], (plant, to_eye));
        }
        let counters = hosts[1].count(&from_afar(middle, DVec3::X, 100.0, radius));
        assert_eq!((counters.impostors, counters.triangles), (1, 2));
    }
}

#[test]
fn at_a_few_pixels_neither_an_impostor_nor_its_mesh_swells_or_vanishes() {
    let Some(gpu) = gpu() else { return };
    let (mut hosts, middle, radius) = twins(&gpu, Builtin::Tree);
    // One view has too few pixels to judge by.
    let [large, mesh, impostor] = [(0, 1.0), (0, 8.0), (1, 8.0)].map(|(host, zoom)| {
        let cameras = directions(12).map(|to_eye| from_afar(middle, to_eye, 1000.0, zoom * radius));
        Likeness::of(&cameras.map(|camera| hosts[host].draw(&camera)).collect::<Vec<_>>())
    });
    for (small, other, scale) in [(&impostor, &large, 64.0), (&mesh, &large, 64.0), (&impostor, &mesh, 1.0)] {
        println!("its area is {:.3} of the other's", scale * small.area / other.area);
        assert!((scale * small.area / other.area - 1.0).abs() < 0.1, "{small:?} is not {other:?}");
        assert!((small.color / other.color - 1.0).abs().max_element() < 0.1, "{small:?} is not {other:?}");
    }
}

#[test]
fn a_card_that_is_edge_on_leaves_no_hole_in_the_card_that_crosses_it() {
    let Some(gpu) = gpu() else { return };
    let mut material = Material::default();
    (material.base_color, material.double_sided) = ([0.1, 0.3, 0.05, 1.0], true);
    let cards = [Vec3::X, Vec3::Z].map(|across| {
        let corners = [[-0.5, 0.0], [0.5, 0.0], [0.5, 1.0], [-0.5, 1.0]]
            .map(|[x, y]| Vertex::new((across * x + Vec3::Y * y).into(), [0.0, 1.0, 0.0]));
        Part::new(corners.to_vec(), vec![0, 1, 2, 0, 2, 3], material.clone()).unwrap()
    });
    let (mut hosts, middle, radius) = twins_of(&gpu, &Mesh::new(cards.into()));
    for step in 0..8 {
        let around = DVec2::from_angle(f64::from(step) * 0.2);
        let to_eye = DVec3::new(around.x, 0.1, around.y);
        assert_alike(&mut hosts, &[from_afar(middle, to_eye, 100.0, radius)], to_eye);
    }
}

#[test]
fn an_impostor_faces_a_camera_with_perspective_wherever_it_stands_in_the_picture() {
    let Some(gpu) = gpu() else { return };
    let (mut hosts, middle, radius) = twins(&gpu, Builtin::Tree);
    let eye = middle + DVec3::new(-3.0, 1.0, 0.0) * radius;
    assert_alike(&mut hosts, &[camera(eye.into(), [1.0, 0.0, 0.5])], "a tree off to the side");
}

#[test]
fn an_impostor_takes_the_sun_from_any_side_and_casts_its_meshs_shadow() {
    let Some(gpu) = gpu() else { return };
    let (mut hosts, middle, radius) = twins(&gpu, Builtin::Tree);
    let camera = from_afar(middle, DVec3::new(1.0, 0.2, 0.3), 100.0, radius);
    for to_sun in [DVec3::new(1.0, 0.6, 0.0), DVec3::new(-0.2, 0.5, 1.0), DVec3::new(-1.0, 0.4, -0.2)] {
        let mut sun = from_afar(middle, to_sun, 0.0, 3.0 * radius);
        // A cascade is measured from the main camera's eye.
        let shift = glam::Mat4::from_translation((DVec3::from(camera.eye) - middle).as_vec3());
        sun.view_projection =
            (glam::Mat4::from_cols_array_2d(&sun.view_projection) * shift).to_cols_array_2d();
        sun.eye = camera.eye;
        for host in &mut hosts {
            (host.environment.to_sun, host.environment.shadows) = (to_sun.as_vec3().into(), None);
        }
        assert_alike(&mut hosts, &[camera], ("lit from", to_sun));

        let shadows = hosts.each_ref().map(|host| shadows_of(&gpu, host, &sun));
        let [mesh, impostor] =
            shadows.each_ref().map(|shadows| shaded_pixels(&gpu, shadows, &camera, middle, to_sun));
        assert!(mesh > 300 && impostor.abs_diff(mesh) < mesh / 10, "{impostor} is not {mesh}");
        hosts.iter_mut().zip(shadows).for_each(|(host, shadows)| host.environment.shadows = Some(shadows));
        assert_alike(&mut hosts, &[camera], ("shaded from", to_sun));
    }
}

fn shadows_of(gpu: &Gpu, host: &Host, sun: &Camera) -> Shadows {
    let maps = attachment(gpu, target().depth, 1, 2);
    let layer = maps.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        array_layer_count: Some(1),
        ..Default::default()
    });
    let mut list = GpuDrawList::new(&host.renderer, &Target::depth_only(maps.format())).unwrap();
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    list.prepare(&host.renderer, sun, &host.environment, &mut encoder);
    let depth_stencil_attachment = Some(cleared(&layer, 1.0));
    list.draw(
        &mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment,
            ..Default::default()
        }),
    );
    gpu.queue().submit([encoder.finish()]);
    Shadows::new(&maps.create_view(&Default::default()), &[sun.view_projection]).unwrap()
}

/// How many pixels' worth of a wide white floor are in the shadow, seen from the sun's side.
fn shaded_pixels(gpu: &Gpu, shadows: &Shadows, main: &Camera, middle: DVec3, to_sun: DVec3) -> u32 {
    let mut floor = variety(Builtin::Tree, 1.0, None);
    floor.placement.scale = Scale::Uniform([60.0; 2]);
    let mut host = plain_host(gpu, card(0.0, Material::default()), &alone(floor).0);
    (host.environment.sunlight, host.environment.skylight) = ([0.6; 3], [0.0; 3]);
    host.environment.shadows = Some(shadows.clone());
    let mut camera = from_afar(middle - to_sun * (middle.y / to_sun.y), DVec3::Y, 0.0, 20.0);
    let shift = glam::Mat4::from_translation((DVec3::from(main.eye) - DVec3::from(camera.eye)).as_vec3());
    camera.view_projection =
        (glam::Mat4::from_cols_array_2d(&camera.view_projection) * shift).to_cols_array_2d();
    camera.eye = main.eye;
    host.draw(&camera).pixels().map(|pixel| 153 - u32::from(pixel[0]).min(153)).sum::<u32>() / 153
}

#[test]
fn a_hosts_own_impostor_takes_the_place_of_the_baked_one() {
    let Some(gpu) = gpu() else { return };
    let ([_, mut host], middle, radius) = twins(&gpu, Builtin::Shrub);
    let red = Impostor::bake(&Builtin::Shrub.mesh(2).tinted([3.0, 0.0, 0.0]), 16);
    host.renderer.set_impostor("plant", &red).unwrap();
    let color = Likeness::of(&[host.draw(&from_afar(middle, DVec3::X, 100.0, radius))]).color;
    assert!(color.x > 0.1 && color.y < 0.001, "{color}");
    assert!(matches!(host.renderer.set_impostor("absent", &red), Err(RenderError::Setting { .. })));
}
