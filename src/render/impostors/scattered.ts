import { float, normalView } from 'three/tsl';
import type { LightingModel, Node } from 'three/webgpu';

/**
 * Has a lighting model light a pixel that holds many normals, as one of foliage does. `agreement` is the length of
 * their mean. Lit as one surface, such a pixel would be too bright under a light ahead and black under one to the side.
 */
export function scatterNormals<Model extends LightingModel>(model: Model, agreement: Node<'float'>): Model {
  const direct = model.direct.bind(model);
  model.direct = (light, builder) => {
    const toLight = light.lightDirection as Node<'vec3'>;
    const cosine = normalView.dot(toLight).toVar();
    const mean = cosine.mul(agreement).toVar();
    // The normals vary mostly across their mean. These shares fit normals that are spread over a hemisphere.
    const variance = agreement
      .pow2()
      .oneMinus()
      .mul(float(0.45).sub(cosine.pow2().mul(0.35)));
    const facing = mean
      .add(mean.pow2().add(variance.mul(0.72)).sqrt())
      .mul(0.5)
      .toVar();
    // The model takes the cosine itself, so a light that is too low is raised, and one that is too high is dimmed.
    const raised = cosine.max(facing).clamp(1e-4, 1).toVar();
    const across = toLight.sub(normalView.mul(cosine)).toVar();
    const lightDirection = normalView
      .mul(raised)
      .add(across.mul(raised.pow2().oneMinus().div(across.dot(across).max(1e-8)).sqrt()))
      .toVar();
    direct(
      { ...light, lightDirection, lightColor: (light.lightColor as Node<'vec3'>).mul(facing.div(raised)) },
      builder,
    );
  };
  return model;
}
