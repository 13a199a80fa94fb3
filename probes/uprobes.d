/*
 * The USDT provider. docs/probes.md describes each probe.
 *
 * Only built-in types appear here, and each probe ends with a semicolon, because macOS's dtrace
 * rejects anything else.
 */
provider julia {
    /* instance name, instance id, and at the end the nanoseconds taken */
    probe compile__start(char *, unsigned int);
    probe compile__end(char *, unsigned int, unsigned long long);

    /* pass name, instance name, instance id, and at the end the nanoseconds taken */
    probe pass__start(char *, char *, unsigned int);
    probe pass__end(char *, char *, unsigned int, unsigned long long);

    /* subsystem, zone, instance id, and at the end the nanoseconds taken */
    probe block__start(char *, char *, unsigned int);
    probe block__end(char *, char *, unsigned int, unsigned long long);

    /* instance name, instance id, the address and the size of its machine code */
    probe code__load(char *, unsigned int, unsigned long long, unsigned long long);

    /* the collection's number, and at the end the nanoseconds taken, bytes retained, bytes freed */
    probe gc__begin(unsigned long long);
    probe gc__end(unsigned long long, unsigned long long, unsigned long long, unsigned long long);

    /* a name and a value that the running program chose */
    probe user(char *, long long);
};
