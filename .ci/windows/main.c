/* The start of a program. It is apart from crt.c, since a DLL has no `main`. */
int main(int, char **);
void initialize(void);
void exit(int);

void mainCRTStartup(void) {
    initialize();
    exit(main(0, 0));
}
