#pragma once

#include "core/doctor/finding.h"
#include "ui/shell/view.h"

#include <QScrollArea>

class QLabel;
class QVBoxLayout;

namespace Tusk {

/// One entry of a diagnosis in full.
class FindingDetail : public QScrollArea
{
    Q_OBJECT

public:
    FindingDetail();

    void showFinding(const Doctor::Finding &finding);
    void showVerdict(const Doctor::Diagnosis &diagnosis);
    void showChain(const Doctor::Diagnosis &diagnosis);
    void showUnchecked(const Doctor::Diagnosis &diagnosis);

Q_SIGNALS:
    void fixChosen(int index);
    void exportChosen(int index);
    void navigationRequested(const Tusk::Destination &destination);

private:
    void startPage(const QString &overline, const QString &title);
    void addPoint(const QString &icon, Tone tone, const QString &heading, const QString &text);
    void addRows(const Doctor::Finding &finding);
    QWidget *makeFixCard(const Doctor::Fix &fix, int index);

    QVBoxLayout *m_column = nullptr;
};

} // namespace Tusk
