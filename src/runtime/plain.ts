/**
 * A constructor of objects that are as plain as literals. Once a program has kept what a literal made, V8 makes all its
 * later objects in old space, at three times the cost. It never does so for a constructor.
 */
export function plainClass<Made, Given extends unknown[]>(
  fill: (this: Made, ...given: Given) => void,
): new (...given: Given) => Made {
  fill.prototype = Object.prototype;
  return fill as never;
}
