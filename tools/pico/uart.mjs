// A UART's receiving wire, and what both emulators leave out of the PL011.
const BITS_PER_BYTE = 10;
const IDLE_LOOK_NS = 1e6;
const [UARTDR, UARTDMACR] = [0x00, 0x48];
const RXDMAE = 1;

// The bytes of `waiting` reach the UART at its baud rate, from the moment that the firmware opens
// it. Those that find its 32-byte FIFO full are lost.
export function attachUart(mcu, clock, uart, waiting, requestDma) {
  // rp2040js never lets the transmit interrupt clear, which would hang MicroPython's handler.
  uart.checkInterrupts = () => mcu.setInterrupt(uart.irq, !!(uart.interruptStatus & uart.interruptMask));

  let dmaControl = 0;
  const updateRequest = () => requestDma(Boolean(dmaControl & RXDMAE) && !uart.rxFIFO.empty);
  const { readUint32, writeUint32 } = uart;
  uart.readUint32 = (offset) => {
    if (offset === UARTDMACR) return dmaControl;
    const value = readUint32.call(uart, offset);
    if (offset === UARTDR) updateRequest();
    return value;
  };
  uart.writeUint32 = (offset, value) => {
    if (offset !== UARTDMACR) return writeUint32.call(uart, offset, value);
    dmaControl = value;
    updateRequest();
  };

  const wire = clock.createAlarm(() => {
    const sending = uart.enabled && uart.baudDivider && waiting.length;
    if (sending) {
      uart.feedByte(waiting.shift());
      updateRequest();
    }
    wire.schedule(sending ? (BITS_PER_BYTE * 1e9) / uart.baudRate : IDLE_LOOK_NS);
  });
  wire.schedule(IDLE_LOOK_NS);
}
