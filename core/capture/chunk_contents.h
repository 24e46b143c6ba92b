#pragma once

#include "core/event/source_info.h"

// What the chunks of a capture hold, other than blocks.
namespace Tusk {

QByteArray encodeSource(const SourceInfo &source);
SourceInfo decodeSource(std::string_view bytes);

QByteArray encodeSamples(const QList<StreamSample> &samples);
QList<StreamSample> decodeSamples(std::string_view bytes);

QByteArray encodeBookmarks(const QMap<qint64, QString> &bookmarks);
QMap<qint64, QString> decodeBookmarks(std::string_view bytes);

} // namespace Tusk
