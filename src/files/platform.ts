/** Node's modules are asked for at run time, so that a browser bundle holds no import of them. */
export const inNode = typeof globalThis.process?.getBuiltinModule === 'function';
