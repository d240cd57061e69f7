import type { DataTexture, Texture as ThreeTexture } from 'three/webgpu';
import type { DrawerTools } from '../../render/drawers/drawer.ts';
import { material } from '../../scene/material.ts';
import type { Texture } from '../../scene/texture.ts';
import { Emitter, type EmitterValues } from '../components.ts';
import { cellAt, type PlacedSprite } from '../sprites.ts';
import type { Stream } from '../stream.ts';
import { IMAGES, paint } from './images.ts';
import { type Manner, STYLE_TEXELS, Style, type Variant } from './style.ts';

/** Upright particles lean with the air as a flame does that rises at this many metres a second. */
const RISE = 2.5;
const PLAIN = material({}).values;

/** Works out how each stream and sprite is drawn, and keeps that until it is edited. */
export class Manners {
  readonly #tools: DrawerTools;
  readonly #painted = new Map<EmitterValues['image'], DataTexture>();
  readonly #known = new WeakMap<Stream | PlacedSprite, { manner: Manner; from: object; surface?: object }>();
  /** Of each variant, by image and by geometry. */
  readonly #ids = new WeakMap<object, WeakMap<object, Map<string, number>>>();
  #lastId = 0;

  constructor(tools: DrawerTools) {
    this.#tools = tools;
  }

  #imageOf(texture: Texture | null, name: EmitterValues['image']): ThreeTexture | null {
    if (texture) return this.#tools.image(texture);
    if (!this.#painted.has(name)) this.#painted.set(name, paint(IMAGES[name]));
    return this.#painted.get(name) as DataTexture;
  }

  #idOf(variant: Variant, image: object | null, geometry: object = this): number {
    const byGeometry = this.#ids.get(image ?? this) ?? new WeakMap<object, Map<string, number>>();
    const byVariant = byGeometry.get(geometry) ?? new Map<string, number>();
    const key = Object.values(variant).join();
    this.#ids.set(image ?? this, byGeometry.set(geometry, byVariant));
    if (!byVariant.has(key)) byVariant.set(key, ++this.#lastId);
    return byVariant.get(key) as number;
  }

  /** Null while there is nothing to draw it with. */
  ofStream(stream: Stream, time: number): Manner | null {
    const { latest, ground } = stream;
    const isMesh = latest.draw === 'mesh';
    const texture = (isMesh ? latest.material?.values.colorMap?.texture : null) ?? latest.texture;
    const image = isMesh && !texture ? null : this.#imageOf(texture, latest.image);
    if (isMesh ? !latest.geometry?.triangleCount : !image) return null;
    const surface = latest.material?.values;
    let known = this.#known.get(stream);
    if (known?.from !== latest || known.surface !== surface || known.manner.image !== image) {
      known = { manner: this.#forEmitter(latest, image), from: latest, surface };
      this.#known.set(stream, known);
    }
    const scale = ground.track.latest.getMaxScaleOnAxis();
    known.manner.numbers[Style.Size * 4] = latest.size * scale;
    if (latest.draw === 'upright') {
      ground.track.read(time);
      const up = stream.air.clone().sub(ground.track.velocity);
      up.setY(up.y + RISE * Math.sqrt(scale))
        .normalize()
        .toArray(known.manner.numbers, Style.Shape * 4);
    }
    return known.manner;
  }

  #forEmitter(values: EmitterValues, image: ThreeTexture | null): Manner {
    const { draw, geometry, texture, life, frameRate, overLife, glow } = values;
    const mesh = draw === 'mesh' && geometry ? { geometry } : null;
    const surface = (mesh && values.material?.values) || PLAIN;
    const { columns, rows } = texture || mesh ? values : IMAGES[values.image];
    const adds = glow === 1 && overLife.every((key) => (key.glow ?? 1) === 1);
    const variant: Variant = {
      draw,
      adds: adds && !mesh,
      lit: mesh && values.material ? !surface.unlit : values.lit,
      soft: !mesh && draw !== 'flat' && values.soft > 0 && this.#tools.sceneDistance !== null,
      cells: columns * rows > 1 && !mesh ? 'fade' : 'one',
      sprite: false,
      onTop: false,
    };
    const numbers = new Float32Array(STYLE_TEXELS * 4);
    const color = values.color.map((channel, index) => channel * values.intensity * surface.color[index]);
    // Played once, it ends on its last cell. The built-in ones are loops.
    const cells = frameRate === null ? columns * rows - 1 : frameRate * life;
    const cutoff = surface.alphaMode === 'opaque' ? 0 : surface.alphaCutoff;
    numbers.set([0, values.sizeVariation, 0, aspectOf(image, columns, rows)], Style.Size * 4);
    numbers.set([...color, values.opacity], Style.Color * 4);
    numbers.set([values.rotation, values.spin * life, glow, values.soft], Style.Turn * 4);
    numbers.set([columns, rows, cells, Number(values.randomFrame)], Style.Cells * 4);
    numbers.set(
      mesh ? [Number(values.aligned), surface.roughness, surface.metallic, cutoff] : [values.stretch],
      Style.Shape * 4,
    );
    numbers.set(
      surface.emissive.map((channel) => channel * surface.emissiveIntensity),
      Style.Emissive * 4,
    );
    const id = this.#idOf(variant, image, mesh?.geometry);
    return { id, variant, image, mesh, numbers, curves: overLife, sorted: values.sorted && !adds && !mesh };
  }

  ofSprite(sprite: PlacedSprite, time: number, density: number): Manner | null {
    const { values, scale } = sprite;
    const image = this.#imageOf(values.texture, 'disc');
    if (!image) return null;
    let known = this.#known.get(sprite);
    if (known?.from !== values || known.manner.image !== image) {
      known = { manner: this.#forSprite(sprite, image), from: values };
      this.#known.set(sprite, known);
    }
    const { numbers } = known.manner;
    numbers[Style.Size * 4] = values.height * (values.unit === 'px' ? density : scale);
    if (values.frameRate > 0) numbers[Style.Cells * 4 + 2] = cellAt(sprite, time).cell;
    return known.manner;
  }

  #forSprite(sprite: PlacedSprite, image: ThreeTexture): Manner {
    const { upright, lit, glow, onTop, columns, rows, anchor, unit, color, opacity, rotation } = sprite.values;
    const variant: Variant = {
      draw: upright ? 'upright' : 'billboard',
      adds: glow === 1,
      lit,
      soft: false,
      cells: 'cut',
      sprite: true,
      onTop,
    };
    const numbers = new Float32Array(STYLE_TEXELS * 4);
    numbers.set([0, 0, 0, aspectOf(image, columns, rows)], Style.Size * 4);
    numbers.set([...color, opacity], Style.Color * 4);
    numbers.set([rotation, 0, glow, 0], Style.Turn * 4);
    numbers.set([columns, rows, cellAt(sprite, 0).cell, 0], Style.Cells * 4);
    numbers.set([...anchor, Number(unit === 'px')], Style.Shape * 4);
    const curves = Emitter.schema.defaults.overLife;
    return { id: this.#idOf(variant, image), variant, image, mesh: null, numbers, curves, sorted: false };
  }

  dispose(): void {
    for (const image of this.#painted.values()) image.dispose();
  }
}

function aspectOf(image: ThreeTexture | null, columns: number, rows: number): number {
  return image ? (image.width * rows) / (image.height * columns) : 1;
}
