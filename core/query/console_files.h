#pragma once

#include "protocol/base/result.h"

#include <QDateTime>
#include <QLockFile>

#include <memory>

namespace Tusk {

struct HistoryEntry
{
    QDateTime time;
    QString server;
    QString sql;
};

/// What was run in the console, on any server. Passwords are masked, and parameters are left out.
class QueryHistory
{
public:
    static constexpr int MostEntries = 2000;
    static constexpr qsizetype LongestSql = 64 << 10;

    explicit QueryHistory(QString path = usualPath()) : m_path(std::move(path)) {}
    static QString usualPath();

    /// The newest first.
    Result<QList<HistoryEntry>> read() const;
    /// An earlier entry with the same server and SQL gives way. Longer SQL than LongestSql is not kept.
    Status add(HistoryEntry entry) const;
    Status clear() const;

private:
    QString m_path;
};

struct SavedTab
{
    QString sql;
    QString path; ///< The file that it was opened from or saved to.
    bool isModified = false;
};

/// One server's tabs, kept for the next start with their passwords masked.
class SavedTabs
{
public:
    explicit SavedTabs(QString path) : m_path(std::move(path)) {}
    /// A file that no other running window uses for this server.
    static SavedTabs claim(const QString &server);

    Result<QList<SavedTab>> read() const;
    Status write(const QList<SavedTab> &tabs) const;

private:
    QString m_path;
    std::shared_ptr<QLockFile> m_claim;
};

/// Refuses SQL from the history or a restored tab whose password is still the mask.
Status checkHasNoMaskedPassword(const QString &sql);

} // namespace Tusk
