#pragma once

#include "core/export/capture_export.h"

class QAction;
class QMenu;

namespace Tusk {

class CapturePane;
class JobStrip;

/// Saves, exports or copies a pane's events.
class ExportActions : public QObject
{
    Q_OBJECT

public:
    enum class Scope { Selection, Listed, FollowedRow, Everything };

    struct Format
    {
        QString name; ///< An EventFormat's, or "tusk" for a capture.
        QString title;
        QString fileFilter;
        QStringList csvColumns;
    };

    ExportActions(CapturePane *pane, JobStrip *job);

    QAction *saveAction() const { return m_save; }
    QAction *exportAction() const { return m_export; }
    void showDialog(std::optional<Scope> preferred = {});
    void addCopyEntries(QMenu *menu);
    /// How many events the pane has, unless they are all in a file.
    qint64 unsavedEvents() const;
    /// Calls `proceed` at once if the pane's events are all in a file; otherwise once they are saved or given up.
    void confirmReplacing(const std::function<void()> &proceed);

private:
    QList<Format> formats() const;
    void askForFile(Scope scope, const Format &format, const std::function<void()> &written = {});
    /// With no path, to the clipboard.
    void start(Scope scope, const Format &format, const QString &path, const std::function<void()> &written = {});
    void run(const EventChoice &choice, const Format &format, const QString &path,
             const std::function<void()> &written);

    CapturePane *m_pane;
    JobStrip *m_job;
    QAction *m_save;
    QAction *m_export;
    std::weak_ptr<Capture> m_savedCapture;
    qint64 m_savedEvents = 0;
};

} // namespace Tusk
