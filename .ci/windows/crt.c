/* The least C runtime that a Rust program for the MSVC target needs beside ucrtbase.dll, in
   place of Microsoft's, which may not be passed on. */
#include <windows.h>

int _crt_atexit(void (*)(void));

#define SECTION(name) __attribute__((section(name), used))

/* The linker sorts sections by name, so each pair encloses what the program puts between them:
   thread-local data, its callbacks, and the functions to call before `main`. */
typedef void (*Initializer)(void);
SECTION(".tls") char _tls_start;
SECTION(".tls$ZZZ") char _tls_end;
SECTION(".CRT$XLA") PIMAGE_TLS_CALLBACK __xl_a;
SECTION(".CRT$XLZ") PIMAGE_TLS_CALLBACK __xl_z;
SECTION(".CRT$XCA") Initializer __xc_a[1];
SECTION(".CRT$XCZ") Initializer __xc_z[1];

int _fltused;
ULONG _tls_index;
const IMAGE_TLS_DIRECTORY _tls_used = {
    .StartAddressOfRawData = (ULONG_PTR)&_tls_start,
    .EndAddressOfRawData = (ULONG_PTR)&_tls_end,
    .AddressOfIndex = (ULONG_PTR)&_tls_index,
    .AddressOfCallBacks = (ULONG_PTR)(&__xl_a + 1),
};

/* Panics name the table of `type_info`, and large frames call the stack probe. */
__asm__(".data\n"
        ".globl \"??_7type_info@@6B@\"\n"
        "\"??_7type_info@@6B@\": .quad 0\n"
        ".text\n"
        ".globl __chkstk\n"
        "__chkstk: jmp ___chkstk_ms");

int atexit(void (*function)(void)) { return _crt_atexit(function); }

void initialize(void) {
    for (Initializer *volatile next = __xc_a; next < __xc_z; next++)
        if (*next) (*next)();
}

/* A procedural macro is a DLL. */
BOOL WINAPI _DllMainCRTStartup(HINSTANCE library, DWORD reason, LPVOID reserved) {
    if (reason == DLL_PROCESS_ATTACH) initialize();
    return TRUE;
}
