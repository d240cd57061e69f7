import {
  cameraProjectionMatrix,
  cameraViewMatrix,
  cameraWorldMatrix,
  float,
  instanceIndex,
  int,
  mix,
  output,
  positionGeometry,
  positionLocal,
  positionView,
  positionViewDirection,
  screenSize,
  smoothstep,
  varyingProperty,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  BufferAttribute,
  CustomBlending,
  DoubleSide,
  InstancedBufferGeometry,
  type Node,
  NodeMaterial,
  OneFactor,
  OneMinusSrcAlphaFactor,
  type TextureNode,
  ZeroFactor,
} from 'three/webgpu';
import type { DrawerTools } from '../../render/drawers/drawer.ts';
import { BRIGHTEST } from '../../render/shading/programs.ts';
import { QUADS } from './call.ts';
import { Particle, recordCount, type Tables } from './record.ts';
import { Scattering } from './scattering.ts';
import { Style, type Variant } from './style.ts';

/** A particle is never drawn smaller than this many pixels, but fainter, so that far sparks do not flicker. */
const LEAST_PIXELS = 1.5;

const tint = varyingProperty('vec4', 'vTint');
/** In this cell of a flipbook, and in the next. */
const uvs = varyingProperty('vec4', 'vUvs');
/** Glow, the next cell's share, and the metres over which it is soft. */
const mixes = varyingProperty('vec3', 'vMixes');
/** From its middle to this point, in view space, with 1 at its edge. */
const bulge = varyingProperty('vec3', 'vBulge');

/** Each position is a corner, from -0.5 to 0.5, and the number of its quad. */
export function quadGeometry(): InstancedBufferGeometry {
  const quads = Array.from({ length: QUADS }, (_, quad) => quad);
  const positions = quads.flatMap((quad) => [-0.5, -0.5, quad, 0.5, -0.5, quad, 0.5, 0.5, quad, -0.5, 0.5, quad]);
  const geometry = new InstancedBufferGeometry();
  geometry.setAttribute('position', new BufferAttribute(new Float32Array(positions), 3));
  geometry.setIndex(quads.flatMap((quad) => [0, 1, 2, 0, 2, 3].map((corner) => quad * 4 + corner)));
  return geometry;
}

/** Never zero, so that it can be normalised. */
const across = (a: Node<'vec3'>, b: Node<'vec3'>): Node<'vec3'> =>
  a
    .cross(b)
    .add(vec3(1e-6, 0, 0))
    .normalize()
    .toVar();

function placeCorner(tables: Tables, variant: Variant): void {
  const index = int(instanceIndex).mul(QUADS).add(int(positionGeometry.z)).toVar();
  const particle = new Particle(tables, variant, index.lessThan(recordCount).select(index, int(0)));
  const { position, aspect } = particle;
  // The bottom row of a projection is (0, 0, 0, 1) only if it is orthographic.
  const lens = cameraProjectionMatrix.mul(vec4(0, 0, 0, 1)).w.toVar();
  const toEye = cameraWorldMatrix
    .mul(vec4(0, 0, 0, 1))
    .xyz.sub(position)
    .toVar();
  const back = cameraWorldMatrix.mul(vec4(0, 0, 1, 0)).xyz.toVar();
  // It faces where the eye is, not the way that it looks, so that it is the same on two walls of a CAVE.
  const facing = mix(toEye.normalize(), back, lens).toVar();
  const depth = mix(toEye.dot(back), 1, lens).max(0);
  const pixel = depth
    .mul(2)
    .div(cameraProjectionMatrix.mul(vec4(0, 1, 0, 0)).y.mul(screenSize.y))
    .toVar();

  let { size } = particle;
  let corner: Node<'vec2'> = positionGeometry.xy;
  let opacity = particle.color.a;
  const leans = variant.draw === 'upright' && !variant.sprite;
  const axis = leans ? particle.style(Style.Shape).xyz : vec3(0, 1, 0);
  let right = variant.draw === 'flat' ? vec3(1, 0, 0) : across(axis, facing);
  let up: Node<'vec3'> = variant.draw === 'flat' ? vec3(0, 0, -1) : facing.cross(right);
  if (variant.draw === 'upright' && variant.sprite) up = vec3(0, 1, 0);
  if (leans) {
    // Seen end on, it turns to face the eye, and shrinks to a blob around its point.
    const endOn = facing.dot(axis).pow2().toVar();
    up = mix(axis, up, endOn)
      .normalize()
      .mul(mix(1, 0.65, endOn));
    corner = corner.add(vec2(0, mix(0.5, 0.12, endOn.pow2())));
  }
  if (variant.sprite) {
    const shape = particle.style(Style.Shape);
    corner = corner.add(0.5).sub(shape.xy);
    size = size.mul(mix(1, pixel, shape.z));
    // One that is sized in pixels is a mark on the screen, and keeps its shape there.
    if (variant.draw === 'billboard') {
      right = mix(right, cameraWorldMatrix.mul(vec4(1, 0, 0, 0)).xyz, shape.z) as typeof right;
      up = mix(up, cameraWorldMatrix.mul(vec4(0, 1, 0, 0)).xyz, shape.z);
    }
  } else {
    const wanted = size;
    size = size.max(pixel.mul(LEAST_PIXELS)).toVar();
    const thinned = wanted.div(size.max(1e-30));
    // One that the eye is about to pass through fades first.
    const near = smoothstep(0.04, 0.3, toEye.length().div(wanted.max(1e-30))).max(lens);
    opacity = opacity.mul(variant.draw === 'streak' ? thinned : thinned.pow2()).mul(near);
  }

  let offset: Node<'vec3'>;
  let trail: Node<'vec3'> = vec3(0);
  if (variant.draw === 'streak') {
    const path = particle.path(particle.style(Style.Shape).x);
    const side = across(path.div(size), facing);
    offset = side.mul(corner.x).add(facing.cross(side).mul(corner.y));
    trail = path.mul(corner.y.sub(0.5));
  } else {
    const [cosine, sine] = [particle.angle.cos().toVar(), particle.angle.sin().toVar()];
    const [x, y] = [corner.x.mul(aspect), corner.y];
    offset = right.mul(x.mul(cosine).sub(y.mul(sine))).add(up.mul(x.mul(sine).add(y.mul(cosine))));
  }
  offset = offset.toVar();
  const drawn = float(index.lessThan(recordCount));
  const uv = vec2(positionGeometry.x.add(0.5), float(0.5).sub(positionGeometry.y)).toVar();
  const between = assignCells(particle, variant, uv);
  tint.assign(vec4(particle.color.rgb, opacity));
  mixes.assign(vec3(particle.glow, between, size.mul(particle.softness)));
  if (variant.lit) bulge.assign(cameraViewMatrix.mul(vec4(offset.mul(2), 0)).xyz);
  positionLocal.assign(position.add(offset.mul(size).add(trail).mul(drawn)));
}

/** Returns the share of the next cell. */
function assignCells(particle: Particle, { cells }: Variant, uv: Node<'vec2'>): Node<'float'> {
  if (cells === 'one') {
    uvs.assign(vec4(uv, uv));
    return float(0);
  }
  const grid = particle.style(Style.Cells);
  const count = grid.x.mul(grid.y).toVar();
  const first = particle.random(3).mul(count).floor().mul(grid.w);
  const at = (cells === 'cut' ? grid.z : particle.age.mul(grid.z).add(first)).toVar();
  const within = (cell: Node<'float'>): Node<'vec2'> => {
    const middle = cell.add(0.5).mod(count).toVar();
    return vec2(middle.mod(grid.x).floor(), middle.div(grid.x).floor()).add(uv).div(grid.xy);
  };
  uvs.assign(vec4(within(at.floor()), within(at.floor().add(1))));
  return at.fract();
}

/** Draws each record as a picture on a quad. `image` samples whichever texture the draw binds. */
export function quadMaterial(tools: DrawerTools, tables: Tables, variant: Variant, image: TextureNode): NodeMaterial {
  const { adds, lit, soft, cells, onTop } = variant;
  const material = new NodeMaterial();
  material.setupPosition = () => {
    placeCorner(tables, variant);
    return positionLocal;
  };
  const sample = cells === 'fade' ? mix(image.sample(uvs.xy), image.sample(uvs.zw), mixes.y) : image.sample(uvs.xy);
  const clearance =
    soft && tools.sceneDistance ? smoothstep(0, mixes.z.max(1e-9), tools.sceneDistance.add(positionView.z)) : 1;
  material.colorNode = vec4(sample.rgb.mul(tint.rgb), 1);
  if (lit) {
    const normal = bulge.add(positionViewDirection.mul(0.7)).normalize();
    material.lights = true;
    material.normalNode = normal;
    material.setupLightingModel = () => new Scattering();
    material.setupMaterialLightings = () => tools.lighting(normal, { shadowTaps: 1 });
  }

  // The target's alpha is the share of a pixel that skips tone mapping. What is unlit does, and clips one channel
  // at a time as in a photograph: a bright orange turns yellow, where a tone map that keeps hues would turn it pink.
  const own = output.rgb.min(vec3(BRIGHTEST));
  const seen = onTop ? own : tools.seen(own, positionLocal);
  // What glows hides nothing, so the air's own light is there already.
  const air = seen === own ? null : tools.seen(vec3(0), positionLocal);
  // Fog is tone-mapped, so the last trace of what is not has to be faded out.
  const trace = air && !lit ? tools.seen(vec3(1), positionLocal).sub(air).g.smoothstep(0, 0.1) : 1;
  const alpha = sample.a.mul(tint.a).mul(clearance).mul(trace);
  const light = (air ? seen.sub(adds ? air : air.mul(mixes.x)).max(0) : own).mul(alpha);
  const cover = adds ? light.r.max(light.g).max(light.b).saturate() : alpha.mul(mixes.x.oneMinus());
  return Object.assign(material, {
    outputNode: vec4(light, cover),
    transparent: true,
    depthWrite: false,
    depthTest: !onTop,
    side: DoubleSide,
    forceSinglePass: true,
    blending: CustomBlending,
    blendSrc: OneFactor,
    blendDst: adds ? OneFactor : OneMinusSrcAlphaFactor,
    blendSrcAlpha: lit ? ZeroFactor : OneFactor,
    blendDstAlpha: OneMinusSrcAlphaFactor,
  });
}
