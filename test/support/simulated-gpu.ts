import { forkLauncher } from '../../src/main/workers/launcher.ts';

/**
 * A launcher whose processes have one GPU, `webgpu`, which is really the CPU. Its probes report 1 ms against the CPU's 100.
 * `gpu.calls` lists each call as `METHOD DEVICE`. Set `gpu.isIncorrect` to spoil its probes, or `gpu.crashesOn` to a method.
 */
export function simulateGpu() {
  const gpu = { calls: [], isIncorrect: false, crashesOn: undefined, launch };
  const replaceDevice = (value) => (value === 'webgpu' ? 'cpu' : value?.device ? { ...value, device: 'cpu' } : value);

  function launch(script, env) {
    const child = forkLauncher(script, env);
    // By birpc's message id. Its fields are `m` for the method, `a` for the arguments and `r` for the result.
    const requests = new Map();
    return {
      ...child,
      post(message) {
        const isOnGpu = message.a?.some((value) => (value?.device ?? value) === 'webgpu');
        requests.set(message.i, { method: message.m, isOnGpu });
        if (message.m) gpu.calls.push(`${message.m} ${isOnGpu ? 'webgpu' : 'cpu'}`);
        if (isOnGpu && message.m === gpu.crashesOn) child.kill();
        else child.post(isOnGpu ? { ...message, a: message.a.map(replaceDevice) } : message);
      },
      onMessage: (listener) =>
        child.onMessage((message) => {
          const { method, isOnGpu } = requests.get(message.i) ?? {};
          if (method === 'listDevices') message.r = ['cpu', 'webgpu'];
          if (method?.startsWith('probe') && message.r) {
            message.r.milliseconds = isOnGpu ? 1 : 100;
            if (isOnGpu && gpu.isIncorrect) message.r.outputs.at(-1)[0] = NaN;
          }
          listener(message);
        }),
    };
  }
  return gpu;
}
