/* Threads, locks, memory, files: all that the C asks of the operating system, on POSIX and Windows.
 *
 * Include this before any standard header.
 *
 *     thread_start(&thread, function, argument)   thread_join(&thread)
 *     lock_init(&lock)   lock_acquire(&lock)   lock_release(&lock)   lock_destroy(&lock)
 *     aligned_new(alignment, size)                aligned_free(memory)
 *     pages_new(size)                             pages_free(memory, size)
 *     prefer_huge_pages(memory, size)
 *     file_read(file, memory, size, offset)       file_write(file, memory, size, offset)
 *
 * Memory goes back through the partner of the call that gave it: on Windows, `free` of aligned
 * memory corrupts the heap. Both partners accept a null pointer. */
#pragma once

#ifdef _WIN32
/* These keep names such as `min`, `near` and `Rectangle` free for our own use. */
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#define NOUSER
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#undef near
#undef far
#include <malloc.h>
#include <process.h>
#else
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE /* strict C11 hides anonymous mappings */
#endif
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef void *ThreadFunction(void *argument);

/* A file that Python has opened: its descriptor, or on Windows its handle. */
typedef intptr_t File;

#ifdef _WIN32

/* It must stay at its address until it is joined. */
typedef struct {
    HANDLE handle;
    ThreadFunction *function;
    void *argument;
} Thread;

static inline unsigned __stdcall thread_main(void *address) {
    Thread *thread = address;
    thread->function(thread->argument);
    return 0;
}

static inline bool thread_start(Thread *thread, ThreadFunction *function, void *argument) {
    *thread = (Thread){NULL, function, argument};
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, thread_main, thread, 0, NULL);
    return thread->handle != NULL;
}

static inline void thread_join(Thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

typedef SRWLOCK Lock;

static inline void lock_init(Lock *lock) { InitializeSRWLock(lock); }
static inline void lock_acquire(Lock *lock) { AcquireSRWLockExclusive(lock); }
static inline void lock_release(Lock *lock) { ReleaseSRWLockExclusive(lock); }
static inline void lock_destroy(Lock *lock) { (void)lock; }

static inline void *aligned_new(size_t alignment, size_t size) {
    return _aligned_malloc(size, alignment);
}

static inline void aligned_free(void *memory) { _aligned_free(memory); }

static inline void *pages_new(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

static inline void pages_free(void *memory, size_t size) {
    (void)size;
    if (memory) VirtualFree(memory, 0, MEM_RELEASE);
}

static inline int file_read(File file, void *memory, size_t size, uint64_t offset) {
    OVERLAPPED at = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD done;
    return ReadFile((HANDLE)file, memory, (DWORD)size, &done, &at) && done == size ? 0 : EIO;
}

static inline int file_write(File file, const void *memory, size_t size, uint64_t offset) {
    OVERLAPPED at = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD done;
    if (WriteFile((HANDLE)file, memory, (DWORD)size, &done, &at)) return done == size ? 0 : ENOSPC;
    return GetLastError() == ERROR_DISK_FULL ? ENOSPC : EIO;
}

#else

typedef pthread_t Thread;

/* False if the system has no thread to spare. What the function returns is dropped. */
static inline bool thread_start(Thread *thread, ThreadFunction *function, void *argument) {
    return !pthread_create(thread, NULL, function, argument);
}

static inline void thread_join(Thread *thread) { pthread_join(*thread, NULL); }

typedef pthread_mutex_t Lock;

static inline void lock_init(Lock *lock) { pthread_mutex_init(lock, NULL); }
static inline void lock_acquire(Lock *lock) { pthread_mutex_lock(lock); }
static inline void lock_release(Lock *lock) { pthread_mutex_unlock(lock); }
static inline void lock_destroy(Lock *lock) { pthread_mutex_destroy(lock); }

/* Not zeroed. The alignment is a power of two, at least that of a pointer. */
static inline void *aligned_new(size_t alignment, size_t size) {
    void *memory;
    return posix_memalign(&memory, alignment, size) ? NULL : memory;
}

static inline void aligned_free(void *memory) { free(memory); }

/* Zeroed pages straight from the system, which gets them back whole. The size is not 0. Windows
 * charges for all of them at once, touched or not, so ask for no more than may be used. */
static inline void *pages_new(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static inline void pages_free(void *memory, size_t size) {
    if (memory) munmap(memory, size);
}

/* These move all `size` bytes (under 2 GB) and return 0, or else an `errno`. Threads may share
 * the file. */
static inline int file_read(File file, void *memory, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t more = pread((int)file, (char *)memory + done, size - done, (off_t)(offset + done));
        if (more > 0) done += (size_t)more;
        else if (!more || errno != EINTR) return more ? errno : EIO;
    }
    return 0;
}

static inline int file_write(File file, const void *memory, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        const char *rest = (const char *)memory + done;
        ssize_t more = pwrite((int)file, rest, size - done, (off_t)(offset + done));
        if (more > 0) done += (size_t)more;
        else if (!more || errno != EINTR) return more ? errno : EIO;
    }
    return 0;
}

#endif

/* A hint, for memory that starts on a page. Only Linux takes it. */
static inline void prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    madvise(memory, size, MADV_HUGEPAGE);
#else
    (void)memory;
    (void)size;
#endif
}
