/** A place in a `Chain`. Joining and leaving allocate nothing, which is not so for a `Set`. */
export class Link<T> {
  readonly value: T;
  previous: Link<T> | undefined = undefined;
  next: Link<T> | undefined = undefined;

  constructor(value: T) {
    this.value = value;
  }
}

/** A doubly linked list, oldest first. */
export class Chain<T> {
  first: Link<T> | undefined = undefined;
  last: Link<T> | undefined = undefined;
  size = 0;

  append(link: Link<T>): void {
    this.insertBefore(undefined, link);
  }

  /** With no `next`, it goes last. */
  insertBefore(next: Link<T> | undefined, link: Link<T>): void {
    const previous = next === undefined ? this.last : next.previous;
    link.previous = previous;
    link.next = next;
    if (previous === undefined) this.first = link;
    else previous.next = link;
    if (next === undefined) this.last = link;
    else next.previous = link;
    this.size++;
  }

  remove(link: Link<T>): void {
    const { previous, next } = link;
    if (previous === undefined) this.first = next;
    else previous.next = next;
    if (next === undefined) this.last = previous;
    else next.previous = previous;
    link.previous = link.next = undefined;
    this.size--;
  }

  toArray(): T[] {
    const values: T[] = [];
    for (let link = this.first; link !== undefined; link = link.next) values.push(link.value);
    return values;
  }
}
