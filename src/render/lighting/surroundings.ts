import {
  cameraProjectionMatrixInverse,
  cameraWorldMatrix,
  equirectDirection,
  float,
  pmremTexture,
  positionGeometry,
  renderGroup,
  texture,
  uniform,
  uv,
  varying,
  vec2,
  vec4,
} from 'three/tsl';
import {
  Color,
  HalfFloatType,
  type LightingNode,
  Matrix3,
  Matrix4,
  Mesh,
  type Node,
  NodeMaterial,
  PlaneGeometry,
  PMREMGenerator,
  QuadMesh,
  RenderTarget,
  type Texture as ThreeTexture,
  UnsignedByteType,
  type WebGPURenderer,
} from 'three/webgpu';
import type { ComponentValues } from '../../core/component.ts';
import type { Environment } from '../../scene/components.ts';
import type { Texture } from '../../scene/texture.ts';
import type { Textures } from '../gpu/textures.ts';
import { AmbientLighting, type Radiance } from './ambient.ts';
import { equirectangular, type Panorama, skybox } from './panorama.ts';
import { studioIrradiance, studioRadiance } from './studio.ts';

/** The width at which a panorama is filtered for lighting. */
const LIGHTING_WIDTH = 1024;

/** The light from all around, and what is seen behind everything. */
export class Surroundings {
  /** Draws the background, unless that is a plain colour. */
  backdrop: Mesh<PlaneGeometry, NodeMaterial> | undefined;
  readonly color = new Color();
  /** Of the view being drawn. */
  readonly aspect = uniform(1).setGroup(renderGroup);
  readonly #renderer: WebGPURenderer;
  readonly #textures: Textures;
  readonly #intensity = uniform(1).setGroup(renderGroup);
  readonly #turn = uniform(new Matrix3()).setGroup(renderGroup);
  #filtered: RenderTarget | null = null;
  #lightingKey = '';
  #backdropKey = '';

  constructor(renderer: WebGPURenderer, textures: Textures) {
    this.#renderer = renderer;
    this.#textures = textures;
  }

  /** Returns whether shaders have to be built again. */
  update(
    values: ComponentValues<typeof Environment>,
    studio: boolean,
    warn: (code: string, message: string) => void,
  ): boolean {
    const decoded = (asset: Texture | null): ThreeTexture[] => {
      const current = asset && this.#textures.get(asset, 'color').current;
      return current ? [current] : [];
    };
    if (values.skybox.length > 0 && values.skybox.length !== 6) {
      warn('bad-skybox', `the skybox is left out, as it has ${values.skybox.length} faces and needs 6`);
    }
    const [image, flat] = [decoded(values.image), decoded(values.backgroundImage)];
    const decodedFaces = values.skybox.flatMap(decoded);
    const faces = decodedFaces.length === 6 ? decodedFaces : [];
    const lighting = image.length > 0 ? image : faces;
    const seen = flat.length > 0 ? flat : faces.length > 0 || !values.showImage ? faces : image;

    this.color.fromArray(values.background);
    this.#turn.value.setFromMatrix4(new Matrix4().makeRotationY(-values.rotation));
    // The studio is there to be seen by, so it ignores exposure.
    this.#intensity.value =
      values.intensity * (lighting.length > 0 ? values.exposure : Number(studio && values.studio));

    const [lightingKey, seenKey] = [lighting, seen].map((images) => images.map(({ id }) => id).join());
    const backdropKey = `${seen === flat} ${seenKey}`;
    if (backdropKey !== this.#backdropKey) this.#makeBackdrop(seen, seen === flat);
    this.#backdropKey = backdropKey;
    if (lightingKey === this.#lightingKey) return false;
    this.#lightingKey = lightingKey;
    this.#filtered?.dispose();
    this.#filtered = lighting.length > 0 ? this.#filter(panoramaOf(lighting)) : null;
    return true;
  }

  #filter(panorama: Panorama): RenderTarget {
    const flattened = new RenderTarget(LIGHTING_WIDTH, LIGHTING_WIDTH / 2, { type: HalfFloatType, depthBuffer: false });
    const material = new NodeMaterial();
    material.fragmentNode = vec4(panorama(equirectDirection(uv()), LIGHTING_WIDTH), 1);
    this.#renderer.autoClear = true;
    this.#renderer.setRenderTarget(flattened);
    new QuadMesh(material).render(this.#renderer);
    const generator = new PMREMGenerator(this.#renderer);
    const filtered = generator.fromEquirectangular(flattened.texture);
    for (const used of [generator, material, flattened]) used.dispose();
    return filtered;
  }

  #makeBackdrop(images: ThreeTexture[], flat: boolean): void {
    this.#dropBackdrop();
    if (images.length === 0) return;
    const material = Object.assign(new NodeMaterial(), { depthTest: false, depthWrite: false });
    const clip = varying(positionGeometry.xy);
    material.vertexNode = vec4(positionGeometry.xy, 0.5, 1);
    if (flat) {
      const fit = this.aspect.div(images[0].width / images[0].height);
      const covered = clip.mul(vec2(fit.min(1), fit.reciprocal().min(1).negate()));
      material.fragmentNode = vec4(texture(images[0], covered.mul(0.5).add(0.5)).rgb, 1);
    } else {
      const ray = cameraProjectionMatrixInverse.mul(vec4(clip, 0.5, 1)).xyz;
      const direction = this.#turn.mul(cameraWorldMatrix.mul(vec4(ray, 0)).xyz.normalize());
      // An ordinary picture is already fit to show, so only HDR is tone-mapped.
      material.fragmentNode = vec4(
        panoramaOf(images)(direction).mul(this.#shown(images[0])),
        Number(images[0].type === UnsignedByteType),
      );
    }
    this.backdrop = Object.assign(new Mesh(new PlaneGeometry(2, 2), material), { frustumCulled: false });
  }

  #shown(image: ThreeTexture): Node<'float'> {
    return image.type === UnsignedByteType ? float(1) : this.#intensity;
  }

  #dropBackdrop(): void {
    this.backdrop?.material.dispose();
    this.backdrop?.geometry.dispose();
    this.backdrop = undefined;
  }

  /** The shader's share of it. */
  lighting(): LightingNode {
    const filtered = this.#filtered?.texture;
    if (!filtered) return new AmbientLighting(studioRadiance, studioIrradiance, this.#intensity);
    const radiance: Radiance = (direction, roughness) => pmremTexture(filtered, this.#turn.mul(direction), roughness);
    return new AmbientLighting(radiance, (normal) => radiance(normal, float(1)).mul(Math.PI), this.#intensity);
  }

  dispose(): void {
    this.#dropBackdrop();
    this.#filtered?.dispose();
  }
}

function panoramaOf(images: readonly ThreeTexture[]): Panorama {
  return images.length === 6 ? skybox(images) : equirectangular(images[0]);
}
