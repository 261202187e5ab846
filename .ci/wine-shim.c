/* bcryptprimitives.dll for Wine 8, which lacks two things that Go's runtime and os package need. */
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG size); /* RtlGenRandom */

/* ProcessPrng is Go's source of random bytes. No Go program starts without it. */
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T size) {
	return SystemFunction036(buffer, (ULONG)size);
}

enum { FileDispositionInformationEx = 64 };
static const LONG statusInvalidInfoClass = (LONG)0xC0000003;
static LONG(NTAPI *original)(HANDLE, PVOID, PVOID, ULONG, ULONG);

/* setInformation refuses the newer way to delete a file as an older Windows does, so that Go falls back.
   Wine's own answer, STATUS_NOT_IMPLEMENTED, makes os.RemoveAll fail. */
static LONG NTAPI setInformation(HANDLE file, PVOID status, PVOID info, ULONG size, ULONG class) {
	if (class == FileDispositionInformationEx) return statusInvalidInfoClass;
	return original(file, status, info, size, class);
}

/* DllMain points ntdll's export of NtSetInformationFile at setInformation. An export is a 32-bit offset,
   so this library is linked to load a little above ntdll. */
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, LPVOID unused) {
	if (reason != DLL_PROCESS_ATTACH) return TRUE;
	BYTE *ntdll = (BYTE *)GetModuleHandleA("ntdll.dll");
	original = (void *)GetProcAddress((HMODULE)ntdll, "NtSetInformationFile");
	IMAGE_NT_HEADERS *headers = (void *)(ntdll + ((IMAGE_DOS_HEADER *)ntdll)->e_lfanew);
	IMAGE_EXPORT_DIRECTORY *exports = (void *)(ntdll + headers->OptionalHeader.DataDirectory[0].VirtualAddress);
	DWORD *offsets = (DWORD *)(ntdll + exports->AddressOfFunctions);
	DWORD protection;
	for (DWORD i = 0; i < exports->NumberOfFunctions; i++) {
		if (ntdll + offsets[i] != (BYTE *)original) continue;
		if (!VirtualProtect(offsets + i, sizeof *offsets, PAGE_READWRITE, &protection)) return FALSE;
		offsets[i] = (BYTE *)setInformation - ntdll;
	}
	return TRUE;
}
