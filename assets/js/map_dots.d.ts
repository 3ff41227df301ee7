export type Stamp = (
  x: number,
  y: number,
  radius: number,
  symbol: string,
  colour: string,
  opacity: number,
) => void;
export function stampDots(pen: CanvasRenderingContext2D, draw: (stamp: Stamp) => void): void;
export function trace(pen: CanvasRenderingContext2D, x: number, y: number, radius: number): void;
