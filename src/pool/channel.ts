// The ports that join threads.

/** One end of a way for plain data. */
export interface Channel<Message> {
  send(message: Message, transfer?: ArrayBuffer[]): void;
  listen(listener: (message: Message) => void): void;
  close(): void;
}

/** Unless it `holds`, it does not keep a Node thread running. */
export function channelOn<Message>(port: MessagePort, { holds = false } = {}): Channel<Message> {
  return {
    send: (message, transfer = []) => port.postMessage(message, transfer),
    listen(listener) {
      port.onmessage = (event) => listener(event.data);
      if (!holds) (port as { unref?(): void }).unref?.();
    },
    close: () => port.close(),
  };
}
