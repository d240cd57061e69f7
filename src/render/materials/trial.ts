// Builds a user's shader by itself, so that a fault in it is known to be its own and spoils no frame.
import { Fn, positionGeometry, uniform, uv, vec2, vec3, vec4 } from 'three/tsl';
import { Float32BufferAttribute, NodeMaterial, QuadMesh, RenderTarget, type WebGPURenderer } from 'three/webgpu';
import { watchingShaders } from '../passes/shader-faults.ts';
import type { Shader } from './shader.ts';

/** Throws what it finds at once, and hands `late` what WebGPU's compiler finds. */
export function tryShader(renderer: WebGPURenderer, shader: Shader, late: (fault: string) => void): void {
  const any = uniform(0.5);
  const inputs = { parameter: () => any, map: (_: string, at = vec2(any)) => vec4(at, any, any) };
  const common = () => ({
    time: any,
    patternPosition: vec3(any),
    uv: uv(),
    column: () => vec4(any),
    normal: vec3(any),
  });
  const material = new NodeMaterial();
  material.vertexNode = Fn(() => {
    const vertex = { ...common(), localPosition: positionGeometry, position: vec3(any) };
    shader.vertex?.(vertex, inputs);
    return vec4(vertex.position.add(vertex.normal), 1);
  })();
  const surface = { ...common(), color: vec3(any), emissive: vec3(any), opacity: any, roughness: any, metallic: any };
  shader.surface?.(surface, inputs);
  const { color, emissive, normal, opacity, roughness, metallic } = surface;
  material.fragmentNode = vec4(vec3(color).add(emissive).add(normal), opacity.add(roughness).add(metallic));
  const [mesh, target] = [new QuadMesh(material), new RenderTarget(1, 1, { depthBuffer: false })];
  const { vertexNode } = material;
  // A quad would put its own in its place.
  Object.defineProperty(material, 'vertexNode', { get: () => vertexNode, set() {} });
  // The shader may read vertex colours, and three warns of an attribute that is not there.
  mesh.geometry = mesh.geometry.clone().setAttribute('color', new Float32BufferAttribute(new Float32Array(12), 4));
  try {
    renderer.setRenderTarget(target);
    watchingShaders(renderer, () => mesh.render(renderer), late);
  } finally {
    renderer.setRenderTarget(null);
    mesh.geometry.dispose();
    material.dispose();
    target.dispose();
  }
}

/** Resolves when WebGPU's compiler has answered for all that it has been given, which it does in order. */
export async function compiled(renderer: WebGPURenderer): Promise<void> {
  const { device } = renderer.backend as unknown as { device?: GPUDevice };
  await Promise.allSettled([
    device?.createShaderModule({ code: '@compute @workgroup_size(1) fn main() {}' }).getCompilationInfo(),
  ]);
}
