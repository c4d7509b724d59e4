// The numbers that the kernel and its TypeScript caller must agree on. Both compile this file.
// docs/architecture.md draws the layout.

// A fraction passed as an argument may be allocated, so the caller leaves a weight at this address.
export const WEIGHT = 8;
// The kernel's modules share one memory, so what they all need to know is kept in it.
export const ARENA_TOP = 16;
export const SCRATCH_TOP = 20;
export const MEMORY_END = 24;
export const KEY_TABLE = 28;
export const TABLE_CAPACITY = 36;
export const NEXT_PINNED_ROW = 40;
export const NEXT_PASSING_ROW = 44;
// In the checked build: where the last claim starts, or 0 while scratch is not live.
export const LAST_CLAIM = 32;
// Likewise an i64, which would cross the boundary as a new BigInt, is left here for the caller.
export const TOTAL = 48;
// The block that stands for an operand given as two numbers: 40 bytes.
export const ONE_RANGE = 64;
// Of the generator for random picks, or 0 until it is seeded.
export const RANDOM_STATE = 248;
// A short block passes through here on its way to and from its home.
export const PARCEL_START = 256;
export const PARCEL_WORDS = 768;
// The messages of the checked build, a stretch for each module.
export const MESSAGES_START = 0x2000;
export const MESSAGES_SIZE = 0x4000;
// Pairs are read from the caller straight into here.
export const STAGING_START = MESSAGES_START + 4 * MESSAGES_SIZE;
export const STAGING_SIZE = 0x40000;
export const KEY_TABLE_START = STAGING_START + STAGING_SIZE;

// A block: header, entries sorted by key, then one list for each ranges entry.
export const BLOCK_BYTES = 0;
export const BLOCK_COUNT = 4;
export const HEADER_SIZE = 8;

export const ENTRY_KEY = 0;
export const ENTRY_ROW = 4;
export const ENTRY_AMOUNT = 8;
export const ENTRY_LIST_OFFSET = 8;
export const ENTRY_LIST_COUNT = 12;
export const ENTRY_SIZE = 16;

export const PAIR_SIZE = 8;
export const MAX_RANGES = 4000000;

// A query over the columns. Each term has the row of a name, and the offsets of three columns.
export const COLUMN_SIZE = 16;
export const QUERY_TERMS = 32;
export const TERM_NAME = 0;
export const TERM_COMMON = 4;
export const TERM_FURTHER = 8;
export const TERM_SCORED = 12;
export const TERM_SIZE = 32;

// What a strategy scores a site by.
export const NO_SCORE = 0;
export const FULLNESS = 1;
export const EMPTINESS = 2;

// A key is a kind plus the row number of an identity, so entries sort by kind first.
export const KIND_AMOUNT = 0;
export const KIND_UNIQUE = 0x10000000;
export const KIND_LIST = 0x20000000;

export const ROW_OF_KEY = KIND_UNIQUE - 1;

// A row of the key table says what the kernel may know of a descriptor, or of one of its parts.
export const ROW_FLAGS = 0;
export const ROW_NAME = 4;
export const ROW_ROLE = 8;
export const ROW_KEY = 12;
// A descriptor is the tuple of these four rows.
// A stack of several reservations is (0, the stack below, 0, the top one).
export const ROW_BARE = 16;
export const ROW_STACK = 20;
export const ROW_ALLOCATION = 24;
export const ROW_EXTRAS = 28;
// Of a role, and of extras.
export const ROW_PARENT = 4;
export const ROW_VOLUME_SIZE = 4;
export const ROW_SIZE = 32;
// After the rows comes a hash index of the tuples, with two words for each row.
export const INDEX_BYTES_PER_ROW = 8;
// Rows below this hold for ever. The last of them are kept for bare names, which every block of quantities is made of.
export const PINNED_ROWS = 4096;
export const PINNED_ROWS_WITH_METADATA = 3072;

export const SCALAR = 1;
export const RESERVED = 2;
export const REVOCABLE = 4;
export const SHARED = 8;
export const PERSISTENT = 16;
export const ALLOCATED = 32;
export const INDIVISIBLE = 64;
export const MOUNTED = 128;
export const GPUS = 256;
// Some reservation of the stack has a label.
export const LABELLED = 512;
// The stack has more than one reservation.
export const REFINED = 1024;
// A disk with a source, which the root disk has not.
export const SOURCED = 2048;
// One item of a set.
export const ITEM = 4096;

// A claimant, of those among whom a share is divided: a double, the addresses of four blocks, and room to work.
export const CLAIMANT_WEIGHT = 0;
export const CLAIMANT_MIN = 8;
export const CLAIMANT_MAX = 12;
export const CLAIMANT_LIMITED = 16;
export const CLAIMANT_SHARE = 20;
export const CLAIMANT_SIZE = 40;

// How `select` relates an entry to its subject.
export const ANY = 0;
export const NAMED = 1;
export const RESERVED_TO = 2;
export const RESERVED_UNDER = 3;
export const ALLOCATED_UNDER = 4;
export const ALLOCATABLE_TO = 5;

// How `relabel` changes an entry, given its subject.
export const ALLOCATE = 0;
export const RESTACK = 1;
export const PUSH = 2;
export const POP = 3;
// To a static reservation for the role that it is reserved for.
export const KEEP_ROLE = 4;

// The rules of a take are the flags that it refuses, and these.
export const ONLY_RESERVED = 1 << 27;
export const IN_OFFER = 1 << 28;
export const PARTIAL = 1 << 29;

// How members are picked, if not the lowest.
export const CONTIGUOUS = 1;
export const RANDOM = 2;

// The details of a take: how many volumes it wants, where its marks are, its picks, and a mark for each pool entry.
export const DETAILS_VOLUMES = 0;
export const DETAILS_MARKS = 4;
export const DETAILS_PICKS = 8;
export const PICK_NAME = 0;
export const PICK_HOW = 4;
export const PICK_WITHIN = 8;
export const PICK_SIZE = 12;
// Any other mark says which of the wanted volumes the entry is.
export const OPEN = -1;
export const BARRED = -2;
