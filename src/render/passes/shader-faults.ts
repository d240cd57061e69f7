/// <reference types="@webgpu/types" />
import { getConsoleFunction, setConsoleFunction, type WebGPURenderer } from 'three/webgpu';

/**
 * Runs a draw that builds a shader, and throws if that is broken. three only logs such faults, and draws something else.
 * WebGPU compiles in the background, so what its compiler finds goes to `late`.
 */
export function watchingShaders(renderer: WebGPURenderer, draw: () => void, late: (fault: string) => void): void {
  const { device } = renderer.backend as unknown as { device?: GPUDevice };
  const [logger, { onShaderError }] = [getConsoleFunction(), renderer.debug];
  const faults: string[] = [];
  setConsoleFunction((level, message, ...rest) => {
    if (level === 'error') faults.push(message.replace(/^THREE\.(TSL: )?(Error: )?/, ''));
    else (logger ?? ((_, ...words) => console[level](...words)))(level, message, ...rest);
  });
  renderer.debug.onShaderError = (gl, _program, vertex, fragment) => {
    faults.push(gl.getShaderInfoLog(fragment) || gl.getShaderInfoLog(vertex) || 'its shader does not link');
  };
  const create = device?.createShaderModule;
  if (device && create) {
    device.createShaderModule = (descriptor) => {
      const module = create.call(device, descriptor);
      void module.getCompilationInfo().then(
        ({ messages }) => {
          const fault = messages.find(({ type }) => type === 'error');
          if (fault) late(fault.message);
        },
        // Only if the device is lost.
        () => {},
      );
      return module;
    };
  }
  try {
    draw();
  } finally {
    setConsoleFunction(logger);
    renderer.debug.onShaderError = onShaderError;
    if (device && create) device.createShaderModule = create;
  }
  if (faults.length > 0) throw new Error(faults[0].replaceAll('\0', '').trim());
}
