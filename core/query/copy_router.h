#pragma once

#include "core/query/script.h"
#include "core/query/script_outline.h"

#include <QSaveFile>

namespace Tusk {

/// Connects each COPY of a script to its file or its inline data, and passes everything else on.
/// A file is replaced only once its COPY has ended well.
class CopyRouter : public ResultHandler
{
public:
    CopyRouter(const Script &script, const ScriptOutline &outline, ScriptHandler &handler);

    /// Finds missing files before anything runs.
    Status checkFiles() const;
    int completed() const { return m_completed; }

    Status columns(const QList<Backend::ColumnDescription> &columns) override { return m_handler.columns(columns); }
    Status row(std::span<const Backend::RawValue> values) override { return m_handler.row(values); }
    Status complete(const QString &tag) override;
    Status copyOutBegins(const Backend::CopyResponse &response) override;
    Status copyOut(std::string_view data) override;
    Result<QByteArray> copyIn() override;

private:
    Status openSource();
    Status writePending();

    const Script &m_script;
    ScriptHandler &m_handler;
    QList<CopyStep> m_inboundSteps;
    QStringList m_sourcePaths;
    QStringList m_targetPaths;
    std::unique_ptr<QIODevice> m_source;
    std::unique_ptr<QSaveFile> m_target;
    QByteArray m_pending;
    qint64 m_copied = 0;
    int m_completed = 0;
};

} // namespace Tusk
