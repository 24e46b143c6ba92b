#pragma once

#include <QString>

#include <span>

namespace Tusk::Platform {

bool inputIsTerminal();
bool outputIsTerminal();
/// Asks on standard error, and reads a line of standard input. Meanwhile Ctrl-C ends the process.
QString askLine(const QString &question);

/// Waits for a reader that has stopped, unless the process has been asked to end: then errno becomes EINTR.
bool writeToOutput(QByteArrayView bytes);

/// Makes what was written to the file survive a power cut.
bool syncFile(int descriptor);
bool syncFolder(const QString &path);

/// Reads without moving the file's position, so threads can share a descriptor. False if short.
bool readAt(int descriptor, qint64 offset, std::span<char> into);
bool writeAt(int descriptor, qint64 offset, QByteArrayView bytes);

/// Takes the file's writer lock, which ends with the descriptor. False if another process holds it.
bool lockForWriting(int descriptor);
void unlockForWriting(int descriptor);
/// Whether a writer holds the lock through another descriptor.
bool isLockedForWriting(int descriptor);

} // namespace Tusk::Platform
