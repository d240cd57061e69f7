// What the weather does to a surface: wets it, leaves puddles on it, and covers it with snow.
import { cameraViewMatrix, cameraWorldMatrix, Fn, If, mat3, mix, positionLocal, vec2, vec3, vec4 } from 'three/tsl';
import type { MeshStandardNodeMaterial, Node } from 'three/webgpu';
import { facingNormal } from '../../../render/shading/normals.ts';
import type { Surface } from '../../../render/shading/surface.ts';
import type { WeatherInputs } from './inputs.ts';
import { noise3 } from './noise.ts';
import type { Overhead } from './overhead.ts';
import { rainRings } from './rings.ts';

type Float = Node<'float'>;
type Vec3 = Node<'vec3'>;

const SNOW = vec3(0.88, 0.9, 0.94);
/** In metres: how far out from a surface shelter is looked for, so that none shelters itself. */
const LIFT = 0.25;
/** That of `patternPosition`. */
const PATTERN_PERIOD = 4096;

const inWorld = (normal: Vec3): Vec3 => cameraWorldMatrix.mul(vec4(normal, 0)).xyz;

/** Leaves only darken and whiten: they hold no puddles, and keep their own normals. */
export function weatherOn(
  material: MeshStandardNodeMaterial,
  { state, variant }: Surface,
  { inputs, roofs, isPlant }: { inputs: WeatherInputs; roofs: Overhead; isPlant: boolean },
): void {
  const { ground } = inputs;
  const shaded = material.normalNode as Vec3;
  const weathered = Fn(() => {
    const [color, normal] = [vec3(state.color).toVar(), inWorld(shaded).toVar()];
    const [roughness, metallic] = [state.roughness.add(0).toVar(), state.metallic.add(0).toVar()];
    const facing = isPlant ? normal : inWorld(facingNormal(variant)).toVar();
    // A crown's pattern has to change with height too.
    const place = (
      isPlant ? state.patternPosition.y.mul(vec2(1, 2)).add(state.patternPosition.xz) : state.patternPosition.xz
    ).toVar();
    // Derivatives must not be taken in a branch.
    const pixel = positionLocal.fwidth().length().toVar();
    If(ground.x.add(ground.y).add(ground.z).greaterThan(0.002), () => {
      const noise = (cells: number): Vec3 =>
        noise3(place.mul(cells), vec2(cells * PATTERN_PERIOD))
          .sub(0.5)
          .toVar();
      const broad = noise(0.25);
      const [middling, fine] = [1.25, 6].map((cells) => noise(cells).mul(pixel.mul(-cells).add(1).saturate()).toVar());
      const lifted = positionLocal
        .add(facing.mul(LIFT))
        .add(
          vec3(fine.y, 0.2, fine.z)
            .mul(0.25)
            .add(vec3(middling.y, 0, middling.z).mul(0.4)),
        )
        .toVar();
      const open = roofs.openAt(lifted).mul(positionLocal.y.sub(inputs.sea).mul(2).saturate()).toVar();
      const wet = ground.x
        .mul(1.5)
        .sub(0.25)
        .add(middling.z.mul(0.4))
        .saturate()
        .mul(facing.y.mul(0.7).add(0.7).saturate())
        .mul(open)
        .toVar();
      // What is green and matt is taken for growth, which breaks a film of water up.
      const bare = color.g
        .div(color.r.max(color.b).max(1e-4))
        .sub(1)
        .mul(3)
        .saturate()
        .mul(roughness)
        .mul(-0.8)
        .add(1)
        .toVar();
      // Rough things are porous, and darken as they soak.
      color.assign(
        mix(color, color.mul(color.sqrt().mul(0.45).add(0.4)), wet.mul(bare).mul(roughness).mul(metallic.oneMinus())),
      );
      roughness.assign(mix(roughness, roughness.mul(isPlant ? 0.7 : fine.z.mul(0.25).add(0.48)), wet.mul(bare)));

      const hollow: Float = broad.x.mul(0.55).add(middling.x.mul(0.33)).add(fine.x.mul(0.12)).add(0.5).toVar();
      if (!isPlant) {
        const level = ground.y.mul(bare.mul(0.25).add(0.13)).mul(open).sub(facing.y.oneMinus().mul(25));
        const puddle = level
          .sub(hollow)
          .smoothstep(-0.02, 0.005)
          .mul(ground.y.mul(20).min(1))
          .mul(pixel.smoothstep(0.5, 4).oneMinus())
          .mul(open)
          .toVar();
        const rings = rainRings(place, inputs.time, ground.w).mul(pixel.mul(-8).add(1).saturate()).toVar();
        const film = wet.mul(facing.y.max(0).pow(4)).mul(bare).mul(0.3).max(puddle);
        normal.assign(mix(normal, vec3(rings.x.negate(), 1, rings.y.negate()), film));
        roughness.assign(mix(roughness, 0.04, puddle));
        color.mulAssign(puddle.mul(-0.3).add(1));
      }

      const upness = mix(facing.y, normal.y, 0.5).smoothstep(isPlant ? 0 : 0.3, isPlant ? 0.9 : 0.8);
      const depth = ground.z
        .mul(upness)
        .mul(open)
        .mul(isPlant ? 0.6 : 1.25);
      const snow = depth
        .sub(isPlant ? middling.x.add(fine.y).mul(0.8).add(0.5) : hollow.add(fine.y.mul(0.4)))
        .smoothstep(-0.15, 0.15)
        .mul(depth.mul(6).min(1))
        .toVar();
      const drifts = broad.yz.mul(0.4).add(middling.yz.mul(0.25)).add(fine.yz.mul(0.15));
      color.assign(
        mix(
          color,
          SNOW.mul(
            broad.z
              .mul(0.1)
              .add(middling.y.mul(0.1))
              .add(fine.x.mul(0.07))
              .add(isPlant ? 0.7 : 0.97),
          ),
          snow,
        ),
      );
      normal.assign(mix(normal, facing.add(vec3(drifts.x, 0, drifts.y)), snow));
      roughness.assign(mix(roughness, 0.75, snow));
      metallic.mulAssign(snow.oneMinus());
    });
    return mat3(color, cameraViewMatrix.mul(vec4(normal, 0)).xyz.normalize(), vec3(roughness, metallic, 0));
  })().toVar();
  const [color, normal, finish] = [vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)].map((column) => weathered.mul(column));
  Object.assign(material, { colorNode: vec4(color, 1), roughnessNode: finish.x, metalnessNode: finish.y });
  if (!isPlant) material.normalNode = normal;
}
