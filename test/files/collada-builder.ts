// Pieces of small COLLADA files.

export function source(id, values, stride = 1) {
  const kind = typeof values[0] === 'string' ? 'Name_array' : 'float_array';
  return `<source id="${id}"><${kind} id="${id}-array" count="${values.length}">${values.join(' ')}</${kind}>
<technique_common><accessor source="#${id}-array" stride="${stride}"/></technique_common></source>`;
}

export const input = (semantic, id, offset = 0, more = '') =>
  `<input semantic="${semantic}" source="#${id}" offset="${offset}" ${more}/>`;

export const primitive = (kind, content, material = '') =>
  `<${kind} material="${material}">${input('VERTEX', 'vertices')}${content}</${kind}>`;

/** Every mesh calls its sources the same, as some exporters' do. */
export const geometry = (
  id,
  positions = [0, 0, 0, 1, 0, 0, 0, 1, 0],
  content = primitive('triangles', '<p>0 1 2</p>'),
) =>
  `<library_geometries><geometry id="${id}"><mesh>${source('positions', positions, 3)}
<vertices id="vertices">${input('POSITION', 'positions')}</vertices>${content}</mesh></geometry></library_geometries>`;

export function animation(id, target, sources) {
  const entries = Object.entries(sources);
  return `<library_animations><animation id="${id}">${entries.map(([name, values]) => source(id + name, values)).join('')}
<sampler id="${id}-sampler">${entries.map(([name]) => input(name, id + name)).join('')}</sampler>
<channel source="#${id}-sampler" target="${target}"/></animation></library_animations>`;
}

export const collada = (libraries, nodes = '<node id="a"><instance_geometry url="#g"/></node>', asset = '') =>
  `<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>${asset}</asset>
${libraries}
<library_visual_scenes><visual_scene id="scene">${nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>`;

/** A skin over a morph, with a clip for both. */
export const RIGGED_COLLADA = collada(
  `${geometry('g')}${geometry('lifted', [0, 0, 0, 1, 0, 2, 0, 1, 0])}
<library_controllers>
<controller id="morph"><morph source="#g">${source('shapes', ['lifted'])}${source('amounts', [0.5])}
<targets>${input('MORPH_TARGET', 'shapes')}${input('MORPH_WEIGHT', 'amounts')}</targets></morph></controller>
<controller id="skin"><skin source="#morph"><bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 10 0 0 0 1</bind_shape_matrix>
${source('names', ['tip'])}${source('binds', [1, 0, 0, -1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], 16)}${source('shares', [1])}
<joints>${input('JOINT', 'names')}${input('INV_BIND_MATRIX', 'binds')}</joints>
<vertex_weights>${input('JOINT', 'names')}${input('WEIGHT', 'shares', 1)}<vcount>0 0 1</vcount><v>0 0</v></vertex_weights>
</skin></controller></library_controllers>
${animation('bend', 'bone/turn.ANGLE', { INPUT: [0, 1], OUTPUT: [0, 90] })}
${animation('lift', 'amounts(0)', { INPUT: [0, 1], OUTPUT: [0, 1] })}`,
  `<node id="decoy" sid="tip"/>
<node id="bone" sid="tip"><translate>1 0 0</translate><rotate sid="turn">0 0 1 0</rotate></node>
<node id="sheet"><instance_controller url="#skin"><skeleton>#bone</skeleton></instance_controller></node>`,
);
