// The engine's own three.js, for passes and hooks. An application's other copy would not match it.
export * from 'three/webgpu';
